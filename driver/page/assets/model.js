// The compilation, as driver/page/page.c wrote it, and the questions that the views ask of it.
/* exported DATA, SOURCE, UNITS, findUnit, codeOf, historyOf, allocationCount, pooled */
'use strict';

const DATA = JSON.parse(document.getElementById('data').textContent);

function pooled(number) {
  return ' '.repeat(number % 100) + DATA.pool[Math.floor(number / 100)];
}

// The lines of all the files. Line n of the data is SOURCE[n - 1].
const SOURCE = DATA.files.flatMap((file) =>
  file.lines.map(([number, text]) => ({ text, number, path: file.path })));

// A definition begins with the signature and the comment that stand directly above it.
function firstLineOf(unit, previous) {
  let line = unit.first;
  const limit = previous ? previous.last + 1 : 1;
  while (line > limit && SOURCE[line - 1].number > 1 &&
         /^\s*(--|\{-#)|::/.test(SOURCE[line - 2].text) &&
         !/^\s*(data|newtype|type|class)\b/.test(SOURCE[line - 2].text)) line--;
  return line;
}

// What can be chosen: the user's definitions, then what the page has of the library.
const UNITS = (() => {
  const units = DATA.units.map((unit, index) => ({
    ...unit,
    index,
    name: unit.generated ? unit.name : unit.name.replace(/^\$(c|dm)(?=.)/, ''),
    top: firstLineOf(unit, DATA.units[index - 1]),
    group: unit.generated ? 'Made by the compiler' : SOURCE[unit.first - 1].path,
  }));
  const library = new Set(Object.values(DATA.builds).flatMap((build) =>
    build.bindings.filter((binding) => binding.unit < 0).map((binding) => binding.name)));
  const all = [
    ...units.filter((unit) => !unit.generated),
    ...units.filter((unit) => unit.generated),
    ...[...library].sort().map((name) => ({ name, index: -1, group: 'From the library' })),
  ];
  const counts = new Map();
  for (const unit of all) {
    counts.set(unit.name, (counts.get(unit.name) || 0) + 1);
    unit.id = counts.get(unit.name) > 1 ? `${unit.name}~${counts.get(unit.name)}` : unit.name;
  }
  return all;
})();

const UNITS_BY_KEY = new Map(UNITS.map((unit) => [unit.index < 0 ? unit.name : unit.index, unit]));

function unitOf(binding) {
  return UNITS_BY_KEY.get(binding.unit < 0 ? binding.name : binding.unit);
}

// Falls back on the function that the command line named, then on the first that has code.
function findUnit(id) {
  return UNITS.find((unit) => unit.id === id) ||
    UNITS.find((unit) => unit.id === DATA.start.unit) ||
    UNITS.find((unit) => DATA.builds[DATA.start.build].byUnit.get(unit).length) || UNITS[0];
}

for (const build of Object.values(DATA.builds)) {
  build.owners = new Map(build.bindings.map((binding) => [binding.name, unitOf(binding)]));
  build.byUnit = new Map(UNITS.map((unit) => [unit, []]));
  build.bindings.forEach((binding) => build.byUnit.get(unitOf(binding)).push(binding));
  build.allocating = new Set(build.notes
    .filter((note) => note.kind === 'allocation' && !note.minor).map((note) => note.line));
}

// How many of the unit's lines allocate.
function allocationCount(build, unit) {
  let count = 0;
  for (let line = unit.first; line <= unit.last; line++) count += build.allocating.has(line);
  return count;
}

// A function that was inlined wherever it is used is shown within the code that now holds it. It
// may still have left some code of its own, such as a local loop.
function codeOf(build, unit) {
  const own = build.byUnit.get(unit);
  const isItself = ({ name }) => unit.index < 0 || name.includes(DATA.units[unit.index].name);
  const holds = ([, line]) => line >= unit.first && line <= unit.last;
  const hosts = own.some(isItself) ? []
    : build.bindings.filter((binding) => !own.includes(binding) && binding.core.some(holds));
  return { bindings: [...own, ...hosts], hosts };
}

// Applies the hunks of a unified diff. Returns every line as [sign, pooled text].
function applyDiff(lines, [signs, numbers]) {
  const result = [];
  let next = 0;
  const keepUpTo = (end) => {
    while (next < end) result.push([' ', lines[next++]]);
  };
  numbers.forEach((number, index) => {
    if (signs[index] === '@') {
      const [start, count] = pooled(number).match(/\d+/g).map(Number);
      keepUpTo(count ? start - 1 : start);
    } else {
      result.push([signs[index], number]);
      if (signs[index] !== '+') next++;
    }
  });
  keepUpTo(lines.length);
  return result;
}

// For each pass: the unit's lines with their signs, and the rewrites that fired in it.
function historyOf(build, unit) {
  let lines = [];
  return build.passes.map((pass, index) => {
    const signed = applyDiff(lines, pass.changes[unit.index] || ['', []]);
    lines = signed.filter(([sign]) => sign !== '-').map(([, text]) => text);
    const count = (wanted) => signed.filter(([sign]) => sign === wanted).length;
    return {
      index,
      name: pass.name,
      signed,
      added: count('+'),
      removed: count('-'),
      firings: pass.firings.filter((firing) => unit.index >= 0 && (firing.unit === unit.index ||
        (firing.line >= unit.first && firing.line <= unit.last))),
      others: Object.keys(pass.changes).map((key) => UNITS_BY_KEY.get(Number(key))),
    };
  });
}
