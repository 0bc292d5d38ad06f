import { CONTROLS } from './controls.mjs';

const attributes = (all) =>
  Object.entries(all)
    .filter(([, value]) => value)
    .map(([name, value]) => (value === true ? name : `${name}="${value}"`))
    .join(' ');

const hiding = (bar) => ({
  hidden: bar === 'attribute',
  class: bar === 'class' && 'off',
  popover: bar === 'popover',
});

function fieldHtml(field) {
  const { name, kind, initial, options, revealed, debounceMs } = field;
  const bar = field.barred ?? revealed?.how;
  const form = field.outside && 'form';
  const own = attributes({
    name,
    form,
    'aria-label': name,
    required: field.required,
    disabled: bar === 'disabled',
    readonly: bar === 'read-only',
  });
  let html = CONTROLS[kind].html(own, initial, options);
  if (debounceMs)
    html += CONTROLS.hidden.html(attributes({ name: `${name}-bound`, form }), initial);
  if (bar === 'insertion') html = `<template>${html}</template>`;
  if (bar === 'disabled fieldset') html = `<fieldset disabled>${html}</fieldset>`;
  if (field.inDetails) html = `<details><summary>More</summary>${html}</details>`;
  return `<div ${attributes({ id: `box-${name}`, ...hiding(bar) })}>${html}</div>`;
}

function buttonHtml({ id, tag, name, formaction, formnovalidate, barred, outside }) {
  const own = attributes({
    id,
    name,
    value: id,
    formaction: formaction && `write/${formaction}`,
    formnovalidate,
    form: outside && 'form',
    disabled: barred === 'disabled',
    ...hiding(barred),
  });
  return tag === 'input' ? `<input type="submit" ${own}>` : `<button ${own}>Send ${id}</button>`;
}

/** The person's page goes without the package, so that nothing of it can shape what is expected. */
export function page(plan, side) {
  const fields = plan.layout.map((name) => plan.fields.find((field) => field.name === name));
  const at = (place) =>
    [
      ...fields.filter(({ outside }) => outside === place).map(fieldHtml),
      ...plan.buttons.filter(({ outside }) => outside === place).map(buttonHtml),
    ].join('\n');
  const form = attributes({
    method: plan.encoding === 'query' ? 'get' : 'post',
    enctype: plan.encoding === 'multipart' && 'multipart/form-data',
    'data-pling-confirm': plan.needsApproval && 'always',
  });
  return `<!doctype html>
<html lang="en">
<title>Form</title>
<link rel="icon" href="data:,">
<style>.off { display: none }</style>
<script>sessionStorage.clear()</script>
${side === 'call' ? '<script src="/pling.js"></script>' : ''}
<pling-surface app="form${plan.number}" expose="send">
${at('before')}
<form id="form" action="write/main" data-pling-action="send" data-pling-description="Send" ${form}>
<input type="hidden" name="mode" value="plain">
<button type="reset">Clear</button>
${at(undefined)}
</form>
${at('after')}
<p role="status"></p>
</pling-surface>
<script type="application/json" id="plan">${JSON.stringify(plan).replaceAll('<', '\\u003c')}</script>
<script src="/app.js"></script>`;
}
