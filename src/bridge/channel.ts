/** The least that the bridge needs of a two-way text connection. */
export interface BridgeChannel {
  /** Sends one serialised frame. */
  send(data: string): void;
  /** Returns a function that removes the handler. */
  onMessage(handler: (data: string) => void): () => void;
  /** Returns a function that removes the handler. */
  onClose(handler: () => void): () => void;
  close?(): void;
  readonly connected: boolean;
}
