const SIDES = ['Pling', 'MCP-B', 'Playwright MCP'];

function figure(value) {
  if (value === undefined) return '';
  const digits = Number.isInteger(value) || value >= 100 ? 0 : value >= 10 ? 1 : 2;
  return value.toLocaleString('en', {
    minimumFractionDigits: digits,
    maximumFractionDigits: digits,
  });
}

export const TABLE_HEAD = `| Measure | Target | ${SIDES.join(' | ')} | Detail |\n${'| --- '.repeat(6)}|`;

export function tableRow({ measure, most = Infinity, least, values, ranges, detail = '' }) {
  const holds = values.Pling <= most && values.Pling >= (least ?? 0);
  const [ours, ...peers] = SIDES.map((side) => {
    const [low, high] = (ranges[side] ?? []).map(figure);
    return figure(values[side]) + (low === high ? '' : ` (${low}–${high})`);
  });
  const target = least ? `≥ ${least}` : most < Infinity ? `≤ ${most}` : '';
  return `| ${[measure, target, holds ? ours : `**${ours}, a miss**`, ...peers, detail].join(' | ')} |`;
}

function panel({ measure, least, values }, at) {
  const longest = Math.max(...Object.values(values));
  const bars = SIDES.map((side, index) => {
    const [y, width] = [28 + index * 26, Math.max(2, (values[side] / longest) * 220)];
    return `<text y="${y + 14}">${side}</text>
    <rect class="${index ? 'peer' : 'ours'}" x="112" y="${y}" width="${width.toFixed(1)}" height="18" rx="3"/>
    <text x="${(118 + width).toFixed(1)}" y="${y + 14}">${figure(values[side])}</text>`;
  });
  return `<g transform="translate(${24 + (at % 2) * 420} ${32 + (at >> 1) * 150})">
    <text font-weight="600">${measure}</text>
    <text class="note" y="17">${least ? 'More' : 'Less'} is better</text>
    ${bars.join('\n    ')}
  </g>`;
}

/** The rows in which all sides took part, as an SVG that follows the reader's colour scheme. */
export function chart(rows) {
  const panels = rows.filter((row) => row.chart).map(panel);
  const height = 10 + 150 * Math.ceil(panels.length / 2);
  return `<svg xmlns="http://www.w3.org/2000/svg" width="860" height="${height}" viewBox="0 0 860 ${height}" font-family="Inter, system-ui, sans-serif" font-size="13">
  <style>
    text { fill: #1b1c22 } .note { fill: #5b5e6b; font-size: 11px } .back { fill: #f5f5fa } .ours { fill: #4338ca } .peer { fill: #a6a9b6 }
    @media (prefers-color-scheme: dark) {
      text { fill: #ececf1 } .note { fill: #a6a9b6 } .back { fill: #1b1c22 } .ours { fill: #a5b4fc } .peer { fill: #5b5e6b }
    }
  </style>
  <rect class="back" width="100%" height="100%" rx="12"/>
  ${panels.join('\n  ')}
</svg>
`;
}
