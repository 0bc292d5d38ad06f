import { median } from './timing.mjs';

/**
 * Makes one row of several runs' rows. Each side gets its median in `values`, and its least and
 * greatest in `ranges`. The detail is that of the run which gave our median.
 */
export function summarise(runs) {
  const sides = Object.keys(runs[0].values).map((side) => [
    side,
    runs.map(({ values }) => values[side]),
  ]);
  const each = (of) => Object.fromEntries(sides.map(([side, all]) => [side, of(all)]));
  const values = each(median);
  return {
    ...runs.find((run) => run.values.Pling === values.Pling),
    values,
    ranges: each((all) => [Math.min(...all), Math.max(...all)]),
  };
}
