// The view of the passes: what each did to the chosen function, and which rewrites fired.
/* global SOURCE, Pane, codeRow, element, historyOf, plural, pooled */
/* exported PassesView */
'use strict';

const MOST_FIRINGS = 300;

function isEventful(step) {
  return step.added + step.removed + step.firings.length > 0;
}

function passLink(step, address) {
  const link = element('a', isEventful(step) ? '' : 'quiet', element('span', 'name', step.name));
  link.href = address;
  if (step.firings.length) link.append(element('small', 'symbol', `↯${step.firings.length}`));
  if (step.added) link.append(element('small', 'plus', `+${step.added}`));
  if (step.removed) link.append(element('small', 'minus', `−${step.removed}`));
  link.title = `${plural(step.added, 'line')} added, ${plural(step.removed, 'line')} removed, ` +
    plural(step.firings.length, 'rewrite');
  return link;
}

// The frontend changes nothing that was there, so its lines are not shown as added.
function diffPane(step, unit) {
  const looks = { '+': { label: '+', classes: 'added' }, '-': { label: '−', classes: 'removed' } };
  const rows = step.signed.map(([sign, number]) =>
    ({ text: pooled(number), ...(step.index ? looks[sign] : {}) }));
  const detail = !step.index ? ''
    : step.added + step.removed ? `${step.added} added, ${step.removed} removed` : 'unchanged';
  return new Pane('Core', detail, rows, 'haskell').sayEmpty(unit.index < 0
    ? 'The page follows only your own functions through the passes.'
    : `By now ${unit.name} has no code of its own.`);
}

function firingCard(firing) {
  const place = firing.line ? `, line ${SOURCE[firing.line - 1].number}` : '';
  const kind = firing.rule ? 'rule' : 'pattern';
  return element('div', 'firing',
    element('h3', '', firing.name, element('small', '', kind + place)),
    codeRow({ text: firing.before, label: '−', classes: 'removed' }, 'haskell'),
    codeRow({ text: firing.after, label: '+', classes: 'added' }, 'haskell'),
    ...(firing.given ? [codeRow({ text: `-- given ${firing.given}` }, 'haskell')] : []));
}

function firingsPane(step, unit, addressOf) {
  const pane = new Pane('Rewrites', plural(step.firings.length, 'firing'), [], 'haskell');
  pane.scroller.append(...step.firings.slice(0, MOST_FIRINGS).map(firingCard));
  if (!step.firings.length) pane.sayEmpty('No pattern or rule fired here.');
  if (step.firings.length > MOST_FIRINGS) pane.sayEmpty('--trace-rewrites lists the rest.');
  const others = step.others.filter((other) => other !== unit);
  if (step.index && others.length) {
    pane.sayEmpty('This pass also changed: ', ...others.flatMap((other) =>
      [Object.assign(element('a', '', other.name), { href: addressOf(other, step.index) }), ' ']));
  }
  return pane;
}

class PassesView {
  constructor(list, root, { unit, build, addressOf, choose }) {
    Object.assign(this, { root, unit, build, addressOf, choose, steps: historyOf(build, unit) });
    this.links = this.steps.map((step) => passLink(step, addressOf(unit, step.index)));
    list.replaceChildren(...this.links);
  }

  restore(text) {
    const step = this.steps[Number(text)] || this.steps[0];
    this.current = step.index;
    this.links.forEach((link, i) => link.setAttribute('aria-current', i === step.index));
    this.links[step.index].scrollIntoView({ block: 'nearest' });
    const diff = diffPane(step, this.unit);
    this.root.replaceChildren(
      element('h2', '', step.name, element('small', '', this.build.summaries[step.name])),
      element('div', 'halves', diff.element, firingsPane(step, this.unit, this.addressOf).element));
    diff.reveal([diff.rows.findIndex((row) => row.classes)].filter((index) => index >= 0));
  }

  // Skips the passes that left the function alone.
  moveRow(direction) {
    const ahead = direction > 0
      ? this.steps.slice(this.current + 1) : this.steps.slice(0, this.current).reverse();
    const next = ahead.find(isEventful);
    if (next) this.choose(next.index);
  }
}
