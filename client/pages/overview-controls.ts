import type { OverviewChoices } from '../overview-messages';
import { all, applyFilter, limitOf } from './overview-filter';
import { handleKey } from './overview-keys';

const TIME = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });

/** The filter, the folded lists and the keys of an overview that is in the document: in a file and in the editor alike. */
export class Controls {
  readonly input = document.querySelector('.filter input') as HTMLInputElement;
  /** The keys of the lists that show all their items, and of the cards that show their tasks. */
  private readonly unfolded: Set<string>;

  constructor(
    { filter, unfolded }: OverviewChoices,
    private readonly onChoice: () => void = () => undefined,
  ) {
    this.input.value = filter;
    this.unfolded = new Set(unfolded);
    for (const part of all('.filter, .keys')) part.hidden = false;
    this.input.addEventListener('input', () => {
      this.filter();
      scrollTo(0, 0);
      onChoice();
    });
    addEventListener('resize', () => this.filter());
    addEventListener('keydown', (event) => handleKey(event, this.input));
    addEventListener('click', ({ target }) => {
      const more = (target as Element).closest('button.more');
      if (!more) return;
      const list = more.previousElementSibling as HTMLElement;
      const firstNew = more.ariaExpanded === 'true' ? undefined : limitOf(list);
      this.choose(list, firstNew !== undefined);
      this.filter();
      if (firstNew === undefined) return more.scrollIntoView({ block: 'nearest' });
      const item = all(':scope > :not([hidden])', list)[firstNew];
      item?.querySelector<HTMLElement>('[data-stop]')?.focus();
    });
    // It does not bubble.
    addEventListener(
      'toggle',
      ({ target }) => target instanceof HTMLDetailsElement && this.choose(target, target.open),
      true,
    );
    this.apply();
  }

  get choices(): OverviewChoices {
    return { filter: this.input.value, unfolded: [...this.unfolded] };
  }

  /** For content that is new. */
  apply(): void {
    for (const time of document.querySelectorAll('time'))
      time.textContent = TIME.format(new Date(time.dateTime));
    for (const details of document.querySelectorAll('details'))
      if (this.unfolded.has(details.dataset.key ?? '')) details.open = true;
    this.filter();
  }

  private filter(): void {
    const count = applyFilter(this.input.value, this.unfolded);
    const said = this.input.value.trim() && `${count} ${count === 1 ? 'spec' : 'specs'}`;
    // A screen reader says it again whenever it is set.
    for (const status of all('.filter [role=status]'))
      if (status.textContent !== said) status.textContent = said;
  }

  private choose({ dataset: { key } }: HTMLElement, isUnfolded: boolean): void {
    if (key === undefined) return;
    if (isUnfolded) this.unfolded.add(key);
    else this.unfolded.delete(key);
    this.onChoice();
  }
}
