import { query } from '../store';

export const GET = async () => Response.json(await query());
