export interface PairingRequest {
  readonly bridge: string;
  /** Aborting closes the prompt, as Cancel does. */
  readonly signal?: AbortSignal;
}

export interface ConnectionState {
  readonly status: 'idle' | 'connecting' | 'connected' | 'offline' | 'refused';
  readonly reason?: { readonly code: string; readonly message: string };
  readonly agents: readonly { readonly id: string; readonly name?: string }[];
  readonly disconnect: () => void;
  readonly connect?: () => void;
}

/** Asks the person whether to pair with `bridge`. Only a trusted gesture says yes. */
export function askToPair(_host: HTMLElement, _request: PairingRequest): Promise<boolean> {
  return Promise.resolve(false);
}

/** Shows who is connected, or why nobody can be. Without a state, shows nothing. */
export function showConnection(_host: HTMLElement, _state: ConnectionState | undefined): void {}
