export { createMcpHttp, type McpHttp, type McpHttpOptions } from './http.js';
export type { McpOptions } from './options.js';
export { createMcpServer } from './server.js';
export { serveMcpStdio, type McpStdio, type McpStdioOptions } from './stdio.js';
