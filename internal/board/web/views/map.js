import { post } from '../lib/api.js';
import { fill, h, svg } from '../lib/dom.js';
import { empty } from '../parts/elements.js';
import { attempt } from '../parts/toast.js';

/** @import { Bot } from '../lib/types.js' */

const columns = 14;
const cells = 560;
const [width, height] = [64, 32];

/** @param {{id: string, name?: string, monster?: number}} actor */
const nameOf = ({ id, name, monster }) => name ?? (monster ? `Monster ${monster}` : id);

/**
 * Every other row is shifted by half a cell.
 * @param {number} cell
 */
function centre(cell) {
  const row = Math.floor(cell / columns);
  return [((cell % columns) + ((row % 2) + 1) / 2) * width, ((row + 1) * height) / 2];
}

/**
 * The Map tab of a bot.
 * @param {string} name
 */
export function mapTab(name) {
  const trail = svg('polyline', { class: 'trail' });
  const pieces = svg('g', { class: 'pieces' });
  /** @param {number} cell */
  const move = (cell) =>
    attempt(async () => {
      const { path } = await post(['bots', name, 'move'], { cell });
      trail.setAttribute('points', path.map(centre).join(' '));
    });
  const tiles = Array.from({ length: cells }, (_, cell) => {
    const [x, y] = centre(cell);
    const points = `${x - width / 2},${y} ${x},${y - height / 2} ${x + width / 2},${y} ${x},${y + height / 2}`;
    const shade = Math.floor(cell / columns) % 2 === 1 && 'shaded';
    return svg(
      'polygon',
      { points, class: shade, 'data-cell': cell, onclick: () => move(cell) },
      svg('title', {}, `Cell ${cell}`),
    );
  });
  const picture = svg(
    'svg',
    {
      class: 'map',
      role: 'img',
      'aria-label': 'The map',
      viewBox: `0 0 ${(columns + 0.5) * width} ${((cells / columns + 1) * height) / 2}`,
    },
    tiles,
    trail,
    pieces,
  );

  const target = h('input.mono', { type: 'number', min: 0, max: cells - 1, required: true });
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    void move(target.valueAsNumber);
  };
  const facts = h('div.stack');
  const known = h(
    'div.split',
    {},
    h('div.card.padded', {}, picture),
    h(
      'div.stack',
      {},
      facts,
      h(
        'form.stack',
        { onsubmit },
        h('label.stacked', {}, 'Click a cell, or give its number', target),
        h('button', {}, 'Move'),
      ),
    ),
  );
  const unknown = empty('The map shows once the bot is in the game. A bot with an account gets there by itself.');

  /** @type {(cell: number, label: string, kind: string) => SVGElement} */
  const piece = (cell, label, kind) =>
    svg(
      'g',
      { class: kind, transform: `translate(${centre(cell).join(' ')})` },
      svg('circle', { r: 9 }),
      svg('text', { y: -15 }, label),
    );

  let shownMap = '';
  /** @param {Bot} bot */
  const update = ({ map = '', cell, character = '', actors = [], obstacles = [] }) => {
    known.hidden = cell === undefined;
    unknown.hidden = !known.hidden;
    if (map !== shownMap) trail.removeAttribute('points');
    shownMap = map;
    if (cell === undefined) return;
    tiles.forEach((tile, i) => tile.classList.toggle('closed', obstacles.includes(i)));
    fill(
      pieces,
      actors.map((actor) => piece(actor.cell, nameOf(actor), 'other')),
      piece(cell, character, 'self'),
    );
    fill(
      facts,
      h('h3', {}, `Map ${map}`),
      h('p', {}, `${character} stands on cell ${cell}.`),
      actors.length === 0
        ? h('p.muted', {}, 'No one else is here.')
        : h(
            'ul.shelf',
            {},
            actors.map((actor) => h('li.spread', {}, nameOf(actor), h('span.muted', {}, actor.cell))),
          ),
    );
  };
  return { element: h('div', {}, known, unknown), update };
}
