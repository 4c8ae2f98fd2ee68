// Rows of code on the screen. All text gets there through text nodes, so it is never markup.
/* exported element, Pane, codeRow, plural */
'use strict';

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

function plural(count, noun) {
  return `${count || 'no'} ${noun}${count === 1 ? '' : 's'}`;
}

// For each language, the kinds of token in the order in which they are tried.
const GRAMMARS = {
  haskell: {
    comment: /--+(?![!#$%&*+./<=>?@^|~:]).*|\{-.*?(?:-\}|$)/,
    literal: /"(?:[^"\\]|\\.)*"#?|'(?:[^'\\]|\\.[^']*)'#?|\d[\w.]*#*/,
    keyword: /(?:case|of|letrec|let|in|joinrec|join|jump|if|then|else|do|where|data|newtype|type|class|instance|deriving|module|import|qualified|forall|foreign|infix[lr]?)(?![\w'#])/,
    type: /[A-Z][\w']*#*(?![\w.])/,
    arrow: /->|<-/,
    name: /(?:[A-Z][\w']*\.)*[\p{L}_$][\p{L}\w'$]*#*/u,
  },
  llvm: {
    comment: /;.*/,
    symbol: /@(?:"[^"]*"|[\w.$-]+)/,
    name: /%(?:"[^"]*"|[\w.$-]+)/,
    type: /(?:i\d+|ptr|double|float|void|label)\b|^\S+:/,
    keyword: /(?:define|ret|br|switch|phi|(?:must)?tail|call|load|store|unreachable)\b|(?<== )[a-z]+/,
    literal: /-?\d[\w.+]*/,
    word: /[\w.]+/,
  },
  asm: {
    comment: /(?:# |\/\/ ).*/,
    type: /^\S.*?:|\.LBB\w+/,
    keyword: /(?<=^ +)[a-z][\w.]*/,
    name: /%\w+/,
    literal: /[$#]?-?\d\w*/,
    symbol: /"[^"]*"|[\w.$]+/,
  },
};

const SCANNERS = Object.fromEntries(Object.entries(GRAMMARS).map(([language, grammar]) => [
  language,
  new RegExp(Object.entries(grammar).map(([kind, { source }]) => `(?<${kind}>${source})`).join('|'),
    'gu'),
]));

// `linkTo` gives the address that a name leads to, if it leads anywhere.
function coloured(text, language, linkTo, start) {
  const parts = [];
  let done = start;
  for (const match of text.matchAll(SCANNERS[language])) {
    const kind = Object.keys(match.groups).find((group) => match.groups[group] !== undefined);
    const address = kind === 'name' && linkTo && linkTo(match[0]);
    if (!address && (kind === 'name' || kind === 'word')) continue;
    const token = element(address ? 'a' : 'span', address ? '' : kind, match[0]);
    if (address) Object.assign(token, { href: address, tabIndex: -1 });
    parts.push(text.slice(done, match.index), token);
    done = match.index + match[0].length;
  }
  return [...parts, text.slice(done)];
}

function widthOf(blanks) {
  return [...blanks].reduce((width, blank) => width + (blank === '\t' ? 8 - width % 8 : 1), 0);
}

// A row is {text, label, classes, badge, notes}; only the text is needed.
function codeRow(row, language, linkTo) {
  const [blanks] = /^[ \t]*/.exec(row.text);
  const code = element('code', '', element('span', 'indent', blanks),
    ...coloured(row.text, language, linkTo, blanks.length));
  const made = element('div', `row ${row.classes || ''}`, code);
  made.dataset.label = row.label || '';
  made.style.setProperty('--indent', widthOf(blanks));
  if (row.badge) made.append(element('span', 'badge', row.badge));
  return made;
}

const BLOCK_SIZE = 50;

// A titled list of rows. They are built a block at a time, as they come near the screen, so that a
// function of any size appears at once.
class Pane {
  constructor(title, detail, rows, language, linkTo) {
    Object.assign(this, { rows, language, linkTo, marks: new Map(), built: [], blocks: [] });
    this.scroller = element('div', 'rows');
    this.scroller.tabIndex = 0;
    this.scroller.setAttribute('aria-label', title);
    const digits = rows.reduce((most, row) => Math.max(most, String(row.label || '').length), 1);
    this.scroller.style.setProperty('--digits', digits + 1);
    this.element = element('section', 'pane',
      element('h2', '', title, element('small', '', detail)), this.scroller);
    const watcher = new IntersectionObserver((entries) => {
      for (const entry of entries) if (entry.isIntersecting) this.build(entry.target.number);
    }, { root: this.scroller, rootMargin: '100% 0px' });
    for (let first = 0; first < rows.length; first += BLOCK_SIZE) {
      const block = element('div', 'block');
      block.number = this.blocks.length;
      block.style.minHeight = `${Math.min(BLOCK_SIZE, rows.length - first) * 1.44}rem`;
      this.blocks.push(block);
      this.scroller.append(block);
      watcher.observe(block);
    }
    this.build(0);
  }

  build(number) {
    const first = number * BLOCK_SIZE;
    if (!this.blocks[number] || this.built[first]) return;
    this.rows.slice(first, first + BLOCK_SIZE).forEach((row, offset) => {
      const made = codeRow(row, this.language, this.linkTo);
      made.index = first + offset;
      if (this.marks.has(made.index)) made.classList.add(this.marks.get(made.index));
      this.built[made.index] = made;
      this.blocks[number].append(made, ...(row.notes || []).map((note) =>
        element('div', `note ${note.kind}${note.minor ? ' minor' : ''}`,
          ...(note.build ? [element('b', '', note.build)] : []), note.text)));
    });
  }

  // `marks` maps the indices of rows to a class, and replaces the last such map.
  mark(marks) {
    this.marks.forEach((name, i) => this.built[i] && this.built[i].classList.remove(name));
    marks.forEach((name, i) => this.built[i] && this.built[i].classList.add(name));
    this.marks = marks;
  }

  isInView(index) {
    if (!this.built[index]) return false;
    const row = this.built[index].getBoundingClientRect();
    const frame = this.scroller.getBoundingClientRect();
    return row.top >= frame.top && row.bottom <= frame.bottom;
  }

  // Scrolls to the first of the rows, unless one of them can be seen.
  reveal(indices) {
    if (indices.length && !indices.some((i) => this.isInView(i))) this.scrollToRow(indices[0]);
  }

  scrollToRow(index) {
    const number = Math.floor(index / BLOCK_SIZE);
    [-2, -1, 0, 1].forEach((offset) => this.build(number + offset));
    const frame = this.scroller.getBoundingClientRect();
    this.scroller.scrollTop +=
      this.built[index].getBoundingClientRect().top - frame.top - frame.height / 6;
  }

  sayEmpty(...words) {
    if (!this.rows.length) this.scroller.append(element('p', 'empty', ...words));
    return this;
  }
}
