// The globals that only a call needs wrapped. A page that no agent uses does not load their names.

/** What an app awaits on its way to a save, such as a token or a form's data. */
export const AWAITED = [
  'Request.formData',
  'Request.json',
  'Request.text',
  'Blob.text',
  'Blob.arrayBuffer',
  'CookieStore.get',
  'CookieStore.getAll',
  'CacheStorage.open',
  'Cache.match',
  'LockManager.request',
  'SubtleCrypto.digest',
  'SubtleCrypto.importKey',
  'SubtleCrypto.sign',
  'SubtleCrypto.encrypt',
  'SubtleCrypto.decrypt',
] as const;

export const AT_FIRST_CALL = {
  clearTimeout: 'plain',
  clearInterval: 'plain',
  'MessagePort.postMessage': 'plain',
  'Navigator.sendBeacon': 'plain',
  'WebSocket.send': 'plain',
  'Worker.postMessage': 'plain',
  'IDBFactory.open': 'plain',
  'IDBDatabase.transaction': 'plain',
  'Element.animate': 'plain',
  'HTMLFormElement.submit': 'plain',
} as const;

/** Pages replace these without calling the original, so they are wrapped only for a call. */
export const DURING_CALLS = {
  alert: 'plain',
  confirm: 'plain',
  prompt: 'plain',
  open: 'plain',
} as const;
