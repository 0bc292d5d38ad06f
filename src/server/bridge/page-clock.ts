/** How far a page's clock is ahead of ours, as a bound that makes no deadline late. */
export class PageClock {
  offset = -Infinity;

  /**
   * The page read `pageNow` between our `sent` and now. Taking it as read just now shortens each
   * deadline by the way back, which is the time that the page's acknowledgement needs. A slow
   * sample says less than an earlier quick one, unless it shows that a clock was set back.
   */
  sample(sent: number, pageNow: number): void {
    const least = pageNow - Date.now();
    const most = pageNow - sent;
    if (least > this.offset || this.offset > most) this.offset = least;
  }
}
