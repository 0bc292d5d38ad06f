export { createMcpHttp, type McpHttp } from './http.js';
export { createMcpServer } from './server.js';
export { serveMcpStdio } from './stdio.js';
