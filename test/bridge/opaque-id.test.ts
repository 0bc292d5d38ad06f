import { expect, it } from 'vitest';
import { opaqueActionId, opaqueActionIdForTool, parseToolName } from '../../src/entries/bridge.js';

it.each([
  ['weather-card', 'fetchForecast', 'a_c377974f43f03a03'],
  ['weather-card', 'location', 'a_97c5cab05e2e71b5'],
  ['weather-card', 'forecast', 'a_ba1f98d4072961ff'],
  ['task-list', 'toggleTask', 'a_0efb7748d944c17e'],
  ['x', 'a/b', 'a_761d2fe755bcc99f'],
  ['待办-list', 'a\u00f1adir🙂', 'a_982687bdf4933e56'],
])('hashes %s/%s', (tag, member, id) => {
  expect(opaqueActionId(tag, member)).toBe(id);
  expect(opaqueActionIdForTool(`${tag}/${member}`)).toBe(id);
});

it('splits a tool name at its first slash, and trims nothing', () => {
  expect(parseToolName(' a/b/c ')).toEqual({ tag: ' a', member: 'b/c ' });
  expect(parseToolName('/')).toEqual({ tag: '', member: '' });
});

it('has no id for a name without a slash', () => {
  expect(parseToolName('todo.add')).toBeNull();
  expect(opaqueActionIdForTool('todo.add')).toBeNull();
});
