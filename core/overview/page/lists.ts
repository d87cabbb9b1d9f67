import type { Element } from 'hast';
import { h } from 'hastscript';
import type { Notice, RecentVerdict, Shelf } from '../model';
import { button, chip, folding, heading, link, nameOf, type Host } from './parts';

const NOTICE_ROWS = 3;
const ROWS = 5;

export function notices(host: Host, name: string, title: string, all: readonly Notice[]): Element {
  const rows = all.map(({ key, label, tone, text, spec, task, target, action }) => {
    const dataKey = `${name} ${key}`;
    const about = spec && [h('span.id', task ?? spec.shortId), ' ', spec.title];
    return h('li.notice', { dataItem: `${spec?.id ?? ''} ${title}` }, [
      h('p.top', chip(label, tone), ' ', h('span.about', { title: spec && nameOf(spec) }, about)),
      ' ',
      link(host, target, { className: 'text', title: text, dataKey, dataStop: true }, text),
      action ? button(host, `do ${dataKey}`, action) : null,
    ]);
  });
  return h('section.panel', { className: name, dataGroup: true, ariaLabel: title }, [
    heading('h2', title, all.length),
    ...folding(name, 'rows', NOTICE_ROWS, rows),
  ]);
}

export function verdicts(host: Host, all: readonly RecentVerdict[]): Element {
  const rows = all.map(({ key, time, by, verdict, tone, about, text, target }) =>
    h('li.verdict', { dataItem: '' }, [
      chip(verdict, tone),
      ' ',
      link(
        host,
        target,
        { title: text, dataKey: `verdict ${key}`, dataStop: true },
        h('b', by),
        ' ',
        h('span.id', about),
        ` ${text}`,
      ),
      h(
        'time',
        { dateTime: time, dataUnsought: true },
        `${time.slice(0, 16).replace('T', ' ')} UTC`,
      ),
    ]),
  );
  return h('section.verdicts', { dataGroup: true }, [
    heading('h2', 'Recent verdicts'),
    ...folding('verdicts', 'rows', ROWS, rows),
  ]);
}

export function shelf(host: Host, { name, label, specs }: Shelf): Element {
  const rows = specs.map((spec) => {
    const { id, shortId, title, target, isRetired } = spec;
    const properties = { title: nameOf(spec), dataKey: `${name} ${id}`, dataStop: true };
    const words = title === undefined ? [shortId] : [h('span.id', shortId), ` ${title}`];
    return h('li.shelved', { dataItem: `${id} ${label}`, dataSpec: true }, [
      link(host, target, properties, words),
      ' ',
      isRetired ? chip('retired') : null,
    ]);
  });
  return h('section.shelf', { className: name, dataGroup: true }, [
    heading('h2', label, specs.length),
    ...folding(name, 'rows', ROWS, rows),
  ]);
}
