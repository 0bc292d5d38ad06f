/** One thing that a witness heard, as the page's author reads it in devtools. */
export interface Testimony {
  /** Such as `app`, `request`, `page load`, `feedback` or `change`. */
  readonly witness: string;
  /** A sentence that holds nothing of the person's data: `PUT was answered with 422`. */
  readonly says: string;
  /** What may hold their data: a request's path, or the page's own words. */
  readonly detail?: string;
  /** The verdict rests on this. */
  readonly decided?: true;
}
