interface Mermaid {
  initialize(config: object): void;
  render(id: string, source: string): Promise<{ svg: string }>;
}

type Drawing = { readonly svg: string } | { readonly problem: string };

const PAGE_SCRIPT = document.currentScript as HTMLScriptElement;

/** Below this share of its size a diagram's words cannot be read, so it scrolls instead. */
const SMALLEST = 0.7;

/** Draws the Mermaid blocks of a page, and again when the theme changes. One that cannot be drawn stays as code. */
export class Diagrams {
  private mermaid?: Promise<Mermaid>;
  /** By source. Typing elsewhere in the spec redraws the page, and must not make a diagram flicker. */
  private drawings = new Map<string, Drawing>();
  private queue = Promise.resolve();
  private count = 0;

  constructor(private readonly page: HTMLElement) {
    new MutationObserver(() => {
      this.queue = this.queue.then(() => this.drawings.clear());
      this.draw();
    }).observe(document.body, { attributeFilter: ['data-vscode-theme-id'] });
  }

  draw(): void {
    this.showKnown();
    this.queue = this.queue.then(async () => {
      const drawings = new Map<string, Drawing>();
      for (const { source } of this.blocks())
        drawings.set(source, this.drawings.get(source) ?? (await this.render(source)));
      this.drawings = drawings;
      this.showKnown();
    });
  }

  private blocks() {
    const codes = this.page.querySelectorAll('pre > code[class="language-mermaid" i]');
    return [...codes].map((code) => ({
      block: code.parentElement as HTMLElement,
      source: code.textContent,
    }));
  }

  private showKnown(): void {
    for (const { block, source } of this.blocks()) {
      const drawing = this.drawings.get(source);
      if (!drawing) continue;
      if (block.nextElementSibling?.matches('.diagram, .undrawn'))
        block.nextElementSibling.remove();
      block.hidden = 'svg' in drawing;
      block.after('svg' in drawing ? figure(drawing.svg) : note(drawing.problem));
    }
  }

  private async render(source: string): Promise<Drawing> {
    try {
      const mermaid = await (this.mermaid ??= loadMermaid());
      mermaid.initialize(configOfTheme());
      return await mermaid.render(`diagram-${++this.count}`, source);
    } catch (error) {
      return { problem: problemOf(error) };
    }
  }
}

/** It is large, so only a page with a diagram loads it. It comes with the extension. */
function loadMermaid(): Promise<Mermaid> {
  return new Promise((resolve, reject) => {
    const script = document.createElement('script');
    script.nonce = PAGE_SCRIPT.nonce;
    script.src = new URL('page-mermaid.js', PAGE_SCRIPT.src).href;
    script.onload = () => resolve((globalThis as unknown as { mermaid: Mermaid }).mermaid);
    script.onerror = () => reject(new Error('Mermaid did not load. Reload the window.'));
    document.head.append(script);
  });
}

function configOfTheme(): object {
  const isLight = document.body.matches('.vscode-light, .vscode-high-contrast-light');
  const fixed = {
    startOnLoad: false,
    securityLevel: 'strict',
    suppressErrorRendering: true,
    htmlLabels: false,
    maxTextSize: 50_000,
    maxEdges: 500,
  };
  return {
    ...fixed,
    // The settings that a diagram may not change.
    secure: ['secure', 'themeCSS', ...Object.keys(fixed)],
    theme: isLight ? 'neutral' : 'dark',
    fontFamily: getComputedStyle(document.body).fontFamily,
  };
}

function problemOf(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  return error.name === 'UnknownDiagramError'
    ? 'Its first line names no kind of diagram that Specrill draws.'
    : error.message.replace(/:?\n[^]*/, '.');
}

function figure(svg: string): HTMLElement {
  const element = Object.assign(document.createElement('div'), {
    className: 'diagram',
    tabIndex: 0,
    role: 'group',
    ariaLabel: 'Diagram',
    innerHTML: svg,
  });
  // Without HTML labels, Mermaid shows an escape such as `#58;` as `&#58;`.
  for (const part of element.querySelectorAll('tspan:not(:has(*))'))
    part.textContent = part.textContent.replace(/&#(\d{1,6});/g, (_all, code: string) =>
      String.fromCodePoint(Number(code)),
    );
  const picture = element.querySelector('svg');
  if (picture) picture.style.minWidth = `${picture.viewBox.baseVal.width * SMALLEST}px`;
  return element;
}

const note = (problem: string): HTMLElement =>
  Object.assign(document.createElement('p'), {
    className: 'undrawn flag',
    textContent: `Mermaid could not draw this diagram. ${problem}`,
  });
