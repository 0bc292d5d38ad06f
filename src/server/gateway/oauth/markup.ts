import escapeHtml from 'escape-html';

/** What `markup` made, and that is therefore not escaped again. */
export class Markup {
  readonly text: string;

  constructor(text: string) {
    this.text = text;
  }
}

type Part = string | Markup | false | undefined | readonly Markup[];

/** Every string that is put in stays text, in an element or in a quoted attribute. */
export function markup(strings: TemplateStringsArray, ...parts: Part[]): Markup {
  const write = (part: Part): string =>
    typeof part === 'string'
      ? escapeHtml(part)
      : [part || []]
          .flat()
          .map(({ text }) => text)
          .join('');
  return new Markup(String.raw({ raw: strings }, ...parts.map(write)));
}
