// The view of source, Core, LLVM IR and assembly side by side.
//
// Every row knows the source line that it comes from, and every row of the last three also knows
// its row of Core. Rows that agree in these are each other's counterparts.
/* global DATA, SOURCE, Pane, codeOf, element, plural, pooled */
/* exported CodeView */
'use strict';

// The notes of the chosen function are all shown; elsewhere only the allocations are marked.
function sourceRows(unit, builds) {
  const rows = SOURCE.map(({ text, number }, index) => ({
    text, label: number, source: index + 1, notes: [],
    classes: index + 1 >= unit.top && index + 1 <= unit.last ? '' : 'elsewhere',
  }));
  for (const name of builds) {
    for (const note of DATA.builds[name].notes.filter(({ line }) => line)) {
      const row = rows[note.line - 1];
      const isMajor = note.kind === 'allocation' && !note.minor;
      if (!row.classes.includes('elsewhere') && (builds.length === 1 || isMajor)) {
        row.notes.push({ ...note, build: builds.length > 1 && `${name}:` });
      }
      if (isMajor) row.classes += ' allocates';
    }
  }
  const pathOf = (row) => row && SOURCE[row.source - 1].path;
  return rows.filter((row) => row.label).flatMap((row, index, shown) =>
    (DATA.files.length > 1 && pathOf(row) !== pathOf(shown[index - 1])
      ? [{ text: `-- ${pathOf(row)}`, classes: 'heading' }, row] : [row]));
}

function sourceLabel(line) {
  return line ? SOURCE[line - 1].number : '';
}

function coreRows(binding) {
  return binding.core.map(([number, source, allocates], index) => ({
    text: pooled(number), source, core: binding.first + index, label: sourceLabel(source),
    classes: allocates ? 'allocates' : '',
    badge: allocates && allocates.replace(/^an? /, '').replace(/^box for '(.*)'$/, '$1 box'),
  }));
}

function machineRows(binding, kind) {
  return Array.from({ length: binding[kind].length / 2 }, (_, index) => {
    const [number, core] = binding[kind].slice(2 * index, 2 * index + 2);
    const [, source, allocates] = binding.core[core - binding.first] || [];
    const classes = allocates ? 'allocates' : '';
    return { text: pooled(number), source, core, classes, label: sourceLabel(source) };
  });
}

function joined(lists) {
  return lists.filter((rows) => rows.length)
    .flatMap((rows, index) => (index ? [{ text: '' }, ...rows] : rows));
}

function corePane(title, build, unit, addressOf) {
  const { bindings, hosts } = codeOf(build, unit);
  const rows = joined(bindings.map(coreRows));
  const count = plural(rows.filter((row) => row.badge).length, 'allocation');
  const detail = hosts.length
    ? `inlined into ${hosts.map(({ name }) => name).join(', ')}` : count;
  const used = new Set(bindings.flatMap((binding) => binding.uses));
  bindings.forEach((binding) => used.delete(binding.name));
  const linkTo = (name) => used.has(name) && !/^.(_\d+)?$/.test(name) && build.owners.has(name) &&
    addressOf(build.owners.get(name));
  return new Pane(title, detail, rows, 'haskell', linkTo)
    .sayEmpty(`Nothing is left of ${unit.name} in this build.`);
}

function machinePane(title, build, unit, kind) {
  const rows = joined(codeOf(build, unit).bindings.map((binding) => machineRows(binding, kind)));
  const count = rows.filter((row) => /^ {2}[^ ;\]]/.test(row.text)).length;
  return new Pane(title, plural(count, 'instruction'), rows, kind).sayEmpty('No instructions.');
}

const COLUMNS = [
  { letter: 's', kind: 'source', title: 'Source', share: 1 },
  { letter: 'c', kind: 'core', title: 'Core', share: 1 },
  { letter: 'l', kind: 'llvm', title: 'LLVM IR', share: 1.1 },
  { letter: 'a', kind: 'asm', title: 'Assembly', share: 0.75 },
];

// The edge between two columns, which can be dragged. Their shares outlast the view.
function grip(left, right) {
  const made = element('div', 'grip');
  made.onpointerdown = (event) => {
    event.preventDefault();
    made.setPointerCapture(event.pointerId);
  };
  made.onpointermove = (event) => {
    if (!made.hasPointerCapture(event.pointerId)) return;
    const start = made.previousSibling.getBoundingClientRect().left;
    const part = (event.clientX - start) / (made.nextSibling.getBoundingClientRect().right - start);
    const total = left.share + right.share;
    left.share = total * Math.min(0.9, Math.max(0.1, part));
    right.share = total - left.share;
    made.previousSibling.style.flexGrow = 10 * left.share;
    made.nextSibling.style.flexGrow = 10 * right.share;
  };
  return made;
}

// A cursor is {pane, index}. `pin` is told of the one that the user keeps, as text for the address.
class CodeView {
  constructor(root, { unit, builds, columns, addressOf, pin }) {
    Object.assign(this, { unit, pin, panes: [], pinned: null });
    root.replaceChildren();
    const shown = COLUMNS.filter(({ letter }) => columns.includes(letter));
    for (const [index, { kind, title, share }] of shown.entries()) {
      const column = element('div', `column ${kind}`);
      column.style.flexGrow = 10 * share;
      if (index) root.append(grip(shown[index - 1], shown[index]));
      for (const name of kind === 'source' ? [null] : builds) {
        const heading = name && builds.length > 1 ? `${title}, ${name}` : title;
        const pane = kind === 'source'
          ? new Pane(title, unit.first ? SOURCE[unit.first - 1].path : '',
            sourceRows(unit, builds), 'haskell')
          : kind === 'core' ? corePane(heading, DATA.builds[name], unit, addressOf)
            : machinePane(heading, DATA.builds[name], unit, kind);
        this.adopt(Object.assign(pane, { kind, buildName: name }));
        column.append(pane.element);
      }
      root.append(column);
    }
    this.panes.forEach((pane) => this.revealUnit(pane));
  }

  adopt(pane) {
    pane.id = pane.buildName ? `${pane.buildName}-${pane.kind}` : pane.kind;
    pane.element.dataset.pane = pane.id;
    const cursorAt = ({ target }) => {
      const row = target.closest('.row');
      return row && { pane, index: row.index };
    };
    pane.scroller.onmousemove = (event) => this.light(cursorAt(event) || this.pinned);
    pane.scroller.onmouseleave = () => this.light(this.pinned);
    pane.scroller.onclick = (event) => {
      if (!event.target.closest('a') && getSelection().isCollapsed) this.keep(cursorAt(event));
    };
    this.panes.push(pane);
  }

  // In the code of a function that the unit was inlined into, that is where its own rows begin.
  revealUnit(pane) {
    const { top, last } = this.unit;
    const index = pane.rows.findIndex(({ source }) => source >= top && source <= last);
    const isOwn = pane.buildName && !codeOf(DATA.builds[pane.buildName], this.unit).hosts.length;
    if (index < 0 || isOwn) return;
    const end = Math.min(index + last - top, pane.rows.length - 1);
    if (!pane.isInView(index) || !pane.isInView(end)) pane.scrollToRow(index);
  }

  // The two builds have only the source in common.
  counterparts(cursor, pane) {
    const { source, core } = cursor.pane.rows[cursor.index];
    const byCore = pane.buildName && pane.buildName === cursor.pane.buildName;
    const found = [];
    pane.rows.forEach((row, index) => {
      if (byCore ? core && row.core === core : source && row.source === source) found.push(index);
    });
    return found;
  }

  light(cursor) {
    const key = cursor && `${cursor.pane.id}:${cursor.index}`;
    if (key === this.litKey) return;
    this.litKey = key;
    for (const pane of this.panes) {
      const marks = new Map((cursor ? this.counterparts(cursor, pane) : []).map((i) => [i, 'lit']));
      if (cursor && cursor.pane === pane) marks.set(cursor.index, 'pointed');
      pane.mark(marks);
    }
  }

  show(cursor) {
    this.pinned = cursor;
    this.light(cursor);
    for (const pane of this.panes) {
      const isCurrent = Boolean(cursor) && cursor.pane === pane;
      pane.element.classList.toggle('current', isCurrent);
      if (cursor) pane.reveal(isCurrent ? [cursor.index] : this.counterparts(cursor, pane));
    }
  }

  keep(cursor) {
    this.show(cursor);
    this.pin(cursor ? `${cursor.pane.id}.${cursor.index + 1}` : '');
  }

  restore(text) {
    const [id, number] = text.split('.');
    const pane = this.panes.find((candidate) => candidate.id === id);
    this.show(pane && pane.rows[number - 1] ? { pane, index: number - 1 } : null);
  }

  // Moves to the next row of the pane, in either direction, that passes the test.
  seek(pane, from, step, test) {
    for (let index = from + step; pane.rows[index]; index += step) {
      if (test(pane.rows[index])) {
        this.keep({ pane, index });
        return true;
      }
    }
    return false;
  }

  moveRow(step) {
    const hasPlace = (row) => row.text.trim() && (row.source || row.core);
    if (this.pinned) this.seek(this.pinned.pane, this.pinned.index, step, hasPlace);
    else this.seek(this.panes[0], -1, 1, (row) => row.core || row.source >= this.unit.first);
  }

  movePane(step) {
    if (!this.pinned) {
      this.moveRow(1);
      return;
    }
    const pane = this.panes[this.panes.indexOf(this.pinned.pane) + step];
    if (!pane) return;
    const [index] = this.counterparts(this.pinned, pane);
    if (index === undefined) this.seek(pane, -1, 1, (row) => row.core || row.source);
    else this.keep({ pane, index });
  }

  nextAllocation() {
    const pane = this.pinned ? this.pinned.pane
      : this.panes.find(({ kind }) => kind === 'core') || this.panes[0];
    const allocates = (row) => (row.classes || '').includes('allocates');
    if (!this.pinned || !this.seek(pane, this.pinned.index, 1, allocates)) {
      this.seek(pane, -1, 1, allocates);
    }
  }
}
