/** How far a page's clock is ahead of ours, as a bound that makes no deadline late. */
export class PageClock {
  offset = -Infinity;

  /**
   * The page read `pageNow` between our `sent` and now. We assume the latest moment, which makes
   * each deadline early by one trip from the page to us: the time that its acknowledgement needs.
   * The quickest sample is kept, unless a later one shows that a clock was set back.
   */
  sample(sent: number, pageNow: number): void {
    const least = pageNow - Date.now();
    const most = pageNow - sent;
    if (least > this.offset || this.offset > most) this.offset = least;
  }
}
