// `npm run codes`: writes the manual's page of codes from the code table.
import { readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { format, resolveConfig } from 'prettier';
import ts from 'typescript';

const TABLE = new URL('../src/protocol/codes.ts', import.meta.url);
const PAGE = fileURLToPath(new URL('../docs/codes.md', import.meta.url));

const RAN = { never: 'No', no: 'No', varies: 'Varies', started: 'Started', maybe: 'Unknown' };

const INTRODUCTION = `<!-- Written by \`npm run codes\` from src/protocol/codes.ts. Edit that file. -->

# Codes

Every code that an agent or a protocol client can be given. An app adds its own by throwing a \`CallError\`. A page's author also meets [diagnostics](markup.md#diagnostics), [connection faults](bridge.md#status) and [the command's errors](cli.md#errors).

| Ran | Means |
| --- | --- |
| No | This try did not run. With a \`key\` the answer may still be \`unknown\`, since [an earlier try may have](guarantees.md#what-an-agent-should-do) |
| Started | Some of its effect may stand |
| Varies | The code is given both before and after the start. The answer says which, by \`started\` or the status \`unknown\` |
| Unknown | Nobody can tell, and the status is \`unknown\` |

HTTP is the status when a server itself refuses a request, and is 503 where none is given. A page's own answer always travels in a 200, and [\`POST /surface\`](gateway.md#post-surface) gives 504 for a call that may have run.
`;

/** The table imports only types, so it runs by itself once those are stripped. */
async function evaluate(source) {
  const options = { module: ts.ModuleKind.ESNext, target: ts.ScriptTarget.ESNext };
  return import(`data:text/javascript,${encodeURIComponent(ts.transpile(source, options))}`);
}

function rowsOf(file) {
  const declarations = file.statements.flatMap((one) => one.declarationList?.declarations ?? []);
  return declarations.find(({ name }) => name.text === 'CODES').initializer.expression.properties;
}

export async function codesPage() {
  const source = readFileSync(TABLE, 'utf8');
  const { CODES } = await evaluate(source);
  const lines = [INTRODUCTION];
  for (const row of rowsOf(ts.createSourceFile('codes.ts', source, ts.ScriptTarget.Latest, true))) {
    const [, heading] = /^\s*\/\/ (.+)/.exec(row.getFullText()) ?? [];
    if (heading) {
      lines.push(`\n## ${heading}\n`, '| Code | Ran | HTTP | Cause and next step |', '|-|-|-|-|');
    }
    const { ran, http = '', advice } = CODES[row.name.text];
    const cause = ts.getTextOfJSDocComment(ts.getJSDocCommentsAndTags(row)[0]?.comment) ?? '';
    const words = `${cause} ${advice}`.replace(/\s+/g, ' ').replaceAll('’', "'");
    lines.push(`| \`${row.name.text}\` | ${RAN[ran]} | ${http} | ${words} |`);
  }
  return format(lines.join('\n'), { ...(await resolveConfig(PAGE)), filepath: PAGE });
}

if (process.argv[1] === fileURLToPath(import.meta.url)) writeFileSync(PAGE, await codesPage());
