// The controls. All that the page shows follows from the address, so each view has a link:
//
//   fact.html#f=fact&build=both&columns=sc&line=source.4
/* global DATA, UNITS, CodeView, PassesView, allocationCount, element, findUnit, plural */
'use strict';

const DEFAULTS = {
  f: '', view: 'code', build: DATA.start.build, columns: 'scla', line: '', pass: '0',
  theme: '', size: '15', wrap: 'off',
  list: UNITS.filter(({ index }) => index >= 0).length > 1 ? 'on' : 'off',
};
const BUILD_CHOICES = Object.keys(DATA.builds).length > 1
  ? ['unboxed', 'boxed', 'both'] : Object.keys(DATA.builds);
const PREFERS_DARK = matchMedia('(prefers-color-scheme: dark)');

const byId = (id) => document.getElementById(id);
const unitLinks = new Map();
let state = DEFAULTS;
let view = null;
let viewKey = '';

function readAddress() {
  const read = { ...DEFAULTS, ...Object.fromEntries(new URLSearchParams(location.hash.slice(1))) };
  if (!BUILD_CHOICES.includes(read.build)) read.build = DEFAULTS.build;
  if (read.view !== 'passes') read.view = 'code';
  if (!/[scla]/.test(read.columns)) read.columns = DEFAULTS.columns;
  read.size = String(Math.min(40, Math.max(9, Number(read.size) || DEFAULTS.size)));
  return read;
}

function addressWith(changes) {
  const next = { ...state, ...changes };
  const keys = Object.keys(DEFAULTS).filter((key) => String(next[key]) !== DEFAULTS[key]);
  return `#${new URLSearchParams(keys.map((key) => [key, next[key]]))}`;
}

function addressOf(unit, pass) {
  return addressWith({ f: unit.id, line: '', pass: pass || 0 });
}

// Only a change of function or of view is a step for the browser's Back button.
function change(changes) {
  const isStep = 'f' in changes || 'view' in changes;
  history[isStep ? 'pushState' : 'replaceState'](null, '', addressWith(changes));
  render();
}

function isDark() {
  return state.theme ? state.theme === 'dark' : PREFERS_DARK.matches;
}

function shownBuilds() {
  return state.build === 'both' ? ['boxed', 'unboxed'] : [state.build];
}

function renderControls(unit) {
  const root = document.documentElement;
  root.dataset.theme = isDark() ? 'dark' : 'light';
  root.dataset.wrap = state.wrap;
  root.style.setProperty('--size', `${state.size}px`);
  document.title = unit ? `${unit.name} · ${DATA.title}` : DATA.title;
  byId('subject').textContent = unit ? unit.name : '';
  const press = (id, test) => byId(id).querySelectorAll('button').forEach((button) =>
    button.setAttribute('aria-pressed', test(button.value)));
  press('views', (value) => value === state.view);
  press('builds', (value) => value === (state.view === 'code' ? state.build : shownBuilds().pop()));
  byId('builds').lastElementChild.disabled = state.view !== 'code';
  press('columns', (value) => state.columns.includes(value));
  byId('builds').hidden = BUILD_CHOICES.length === 1;
  byId('columns').style.visibility = state.view === 'code' ? '' : 'hidden';
  byId('code').hidden = state.view !== 'code';
  byId('passes').hidden = state.view !== 'passes';
  byId('list').hidden = state.list !== 'on';
}

function renderList(chosen, build) {
  unitLinks.forEach((link, unit) => {
    const count = allocationCount(build, unit);
    link.setAttribute('aria-current', unit === chosen);
    link.classList.toggle('quiet', !build.byUnit.get(unit).length);
    Object.assign(link.lastChild,
      { textContent: count, hidden: !count, title: `allocates on ${plural(count, 'line')}` });
  });
  unitLinks.get(chosen).scrollIntoView({ block: 'nearest' });
}

function makeView(unit, build) {
  if (state.view === 'passes') {
    return new PassesView(byId('pass-list'), byId('pass'),
      { unit, build, addressOf, choose: (pass) => change({ pass }) });
  }
  const pin = (line) => {
    history.replaceState(null, '', addressWith({ line }));
    state = readAddress();
  };
  return new CodeView(byId('code'),
    { unit, builds: shownBuilds(), columns: state.columns, addressOf, pin });
}

function render() {
  state = readAddress();
  const unit = findUnit(state.f);
  renderControls(unit);
  if (!unit) {
    byId('code').replaceChildren(element('p', 'empty', 'This program has no code.'));
    return;
  }
  // The views hold links, which carry the rest of the state.
  const key = addressWith({ line: '', pass: 0 });
  if (key !== viewKey) {
    const build = DATA.builds[shownBuilds().pop()];
    renderList(unit, build);
    view = makeView(unit, build);
    viewKey = key;
  }
  view.restore(state.view === 'code' ? state.line : state.pass);
}

function chooseUnit(unit) {
  if (unit) change({ f: unit.id, line: '', pass: 0 });
}

function listedUnits() {
  return UNITS.filter((unit) => !unitLinks.get(unit).hidden);
}

function stepUnit(step) {
  const units = listedUnits();
  chooseUnit(units[units.indexOf(findUnit(state.f)) + step]);
}

function toggleColumn(letter) {
  const columns = [...'scla'].filter((c) => state.columns.includes(c) !== (c === letter)).join('');
  if (columns) change({ columns });
}

function buildList() {
  UNITS.forEach((unit, index) => {
    if (!index || unit.group !== UNITS[index - 1].group) {
      byId('units').append(element('h2', '', unit.group.replace(/.*\//, '')));
    }
    const link = element('a', '', element('span', 'name', unit.name), element('span', 'badge'));
    Object.assign(link, { href: addressOf(unit), title: unit.name });
    link.onclick = (event) => {
      link.href = addressOf(unit);
      if (!event.ctrlKey && !event.metaKey) byId('filter').blur();
    };
    unitLinks.set(unit, link);
    byId('units').append(link);
  });
}

function filterList() {
  const wanted = byId('filter').value.trim().toLowerCase();
  unitLinks.forEach((link, unit) => {
    link.hidden = !unit.name.toLowerCase().includes(wanted);
  });
}

function leaveFilter(event) {
  if (event.key !== 'Enter' && event.key !== 'Escape') return;
  const found = listedUnits();
  const chosen = found.find((unit) => unit.name === byId('filter').value.trim()) || found[0];
  byId('filter').value = '';
  byId('filter').blur();
  filterList();
  if (event.key === 'Enter') chooseUnit(chosen);
}

const flipped = (value) => (value === 'on' ? 'off' : 'on');
const inCode = (action) => () => view instanceof CodeView && action();

const KEYS = {
  ArrowDown: () => view.moveRow(1),
  ArrowUp: () => view.moveRow(-1),
  ArrowRight: inCode(() => view.movePane(1)),
  ArrowLeft: inCode(() => view.movePane(-1)),
  Escape: inCode(() => view.keep(null)),
  a: inCode(() => view.nextAllocation()),
  '[': () => stepUnit(-1),
  ']': () => stepUnit(1),
  '/': () => {
    change({ list: 'on' });
    byId('filter').focus();
  },
  f: () => change({ list: flipped(state.list) }),
  c: () => change({ view: 'code' }),
  p: () => change({ view: 'passes' }),
  b: () => change({
    build: BUILD_CHOICES[(BUILD_CHOICES.indexOf(state.build) + 1) % BUILD_CHOICES.length],
  }),
  1: () => toggleColumn('s'),
  2: () => toggleColumn('c'),
  3: () => toggleColumn('l'),
  4: () => toggleColumn('a'),
  w: () => change({ wrap: flipped(state.wrap) }),
  t: () => change({ theme: isDark() ? 'light' : 'dark' }),
  '+': () => change({ size: Number(state.size) + 2 }),
  '=': () => KEYS['+'](),
  '-': () => change({ size: Number(state.size) - 2 }),
  '?': () => byId('help').showModal(),
};

// Some keyboards need AltGr, which counts as Ctrl and Alt, for a bracket.
function onKey(event) {
  const isShortcut = event.metaKey || event.ctrlKey !== event.altKey;
  if (isShortcut || event.target === byId('filter') || byId('help').open) return;
  if (!view || !KEYS[event.key]) return;
  event.preventDefault();
  KEYS[event.key]();
}

function onSwitch(id, action) {
  byId(id).onclick = ({ target }) => target.value && action(target.value);
}

byId('program').textContent = DATA.title;
buildList();
onSwitch('views', (value) => change({ view: value }));
onSwitch('builds', (value) => change({ build: value }));
onSwitch('columns', toggleColumn);
byId('toggle-list').onclick = KEYS.f;
byId('smaller').onclick = KEYS['-'];
byId('larger').onclick = KEYS['+'];
byId('theme').onclick = KEYS.t;
byId('show-help').onclick = KEYS['?'];
byId('filter').oninput = filterList;
byId('filter').onkeydown = leaveFilter;
PREFERS_DARK.onchange = render;
addEventListener('hashchange', render);
addEventListener('keydown', onKey);
render();
