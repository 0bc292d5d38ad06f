import { html, type TemplateResult } from 'lit';
import { keyed } from 'lit/directives/keyed.js';
import { asCurl } from '../../model/as-curl.js';
import { asTest } from '../../model/as-test.js';
import type { TracedCall } from '../../model/log.js';
import { prettyJson, whyIncomplete } from '../../model/envelope.js';
import type { CallTab, Store } from '../../model/store.js';
import type { CallTarget } from '../../recorder/contract.js';
import { formatBytes, formatDuration } from '../format.js';
import { copyButton } from '../transfer.js';
import { emptyState } from '../widgets/controls.js';
import { tabList, tabPanel, type Tabs } from '../widgets/tabs.js';
import { callChanges } from './call-changes.js';
import { callOverview } from './call-overview.js';
import { callResend } from './call-resend.js';
import { frameLabel } from './frames.js';
import { closeButton, payloadView } from './parts.js';

function callRequest(store: Store, call: TracedCall): TemplateResult {
  const { request } = call;
  const { surface, caller } = request;
  // An imported trace is of another page.
  const target = async (): Promise<CallTarget> =>
    store.state.imported ? {} : store.link.ask('target', { surface, caller }).catch(() => ({}));
  const lack = whyIncomplete(call);
  const asCode = [
    copyButton(store, 'Copy as curl', async () => asCurl(call, await target())),
    copyButton(store, 'Copy as test', async () => asTest(call, await target())),
  ];
  return payloadView('Request', request, [
    copyButton(store, 'Copy envelope', () => prettyJson(request.body)),
    lack ? html`<span class="muted">${lack}</span>` : asCode,
  ]);
}

function callResponse(store: Store, { response }: TracedCall): TemplateResult {
  if (!response) return emptyState('No response', 'The caller has not been answered.');
  const copy = copyButton(store, 'Copy envelope', () => prettyJson(response.body));
  return payloadView('Response', response, copy);
}

function callFrames(store: Store, { group, request }: TracedCall): TemplateResult {
  if (!group) return emptyState('No frames', `This call came by ${request.transport}.`);
  const start = group.frames[0]!.event.at;
  return html`<ul class="links">
    ${group.frames.map((frame) => {
      const { event } = frame;
      return html`<li>
        <button @click=${() => store.set({ view: 'frames', frame })}>
          ${frameLabel(event)}
          <span class="spacer"></span>
          <span class="number">${'bytes' in event ? formatBytes(event.bytes) : ''}</span>
          <span class="number">+${formatDuration(event.at - start)}</span>
        </button>
      </li>`;
    })}
  </ul>`;
}

const CONTENT: Record<CallTab, (store: Store, call: TracedCall) => TemplateResult> = {
  overview: callOverview,
  request: callRequest,
  response: callResponse,
  changes: callChanges,
  frames: callFrames,
  resend: callResend,
};

export function callDetail(store: Store, call: TracedCall): TemplateResult {
  const tabs: Tabs<CallTab> = {
    id: 'call',
    label: 'Call details',
    titles: {
      overview: 'Overview',
      request: 'Request',
      response: 'Response',
      changes: 'Changes',
      frames: 'Frames',
      resend: 'Resend',
    },
    selected: store.state.callTab,
    onSelect: (callTab) => store.set({ callTab }),
  };
  return html`<div class="bar flush">${tabList(tabs)}${closeButton(store, 'call')}</div>
    ${tabPanel(tabs, 'scroll', keyed(call, CONTENT[tabs.selected](store, call)))}`;
}
