/** The package's own sockets. What is sent on them during a call is not the page's work. */
export const ownSockets = new WeakSet<object>();
