import { workedCart } from '../pr/branch';
import { photograph } from './window';
import { journey } from './workbench';

journey(
  'a pull request is previewed before anything is sent, and readiness is reported',
  async (open) => {
    const editor = await open(workedCart().repo, { file: '.flow/specs/fn-1-cart.md' });
    await editor.command('Specrill: Preview Pull Request');
    await editor.pick('Cart');
    await editor.see('.notification-list-item', 'Push and Create Pull Request');
    const preview = editor.page.frameLocator('iframe.webview.ready').frameLocator('#active-frame');
    await preview.getByRole('cell', { name: '<script>alert(1)</script>, a | b' }).waitFor();
    await photograph(editor.page, 'pr');

    await editor.command('Specrill: Assess Repository Readiness');
    await editor.see('.tab.active', 'Readiness');
    await preview
      .getByText(/[Tt]ier/)
      .first()
      .waitFor();
  },
);
