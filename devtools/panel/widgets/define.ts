/** Defines an element once. A page may load the panel twice, and a server has no registry. */
export function define(name: string, element: CustomElementConstructor): void {
  if (typeof document === 'object' && !customElements.get(name)) {
    customElements.define(name, element);
  }
}
