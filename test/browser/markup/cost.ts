/** Tells `onTest` of each element against which a selector is tested while `act` runs. */
export async function watchMatches(act, onTest) {
  const matches = Reflect.get(Element.prototype, 'matches');
  Element.prototype.matches = function (selector) {
    onTest(this);
    return matches.call(this, selector);
  };
  try {
    return await act();
  } finally {
    Element.prototype.matches = matches;
  }
}

/** A measure of work that no clock sways: all reading of the page tests selectors. */
export async function countMatches(act): Promise<number> {
  let tests = 0;
  await watchMatches(act, () => tests++);
  return tests;
}
