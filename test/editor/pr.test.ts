import { workedCart } from '../pr/branch';
import { photograph } from './window';
import { journey } from './workbench';

journey(
  'a pull request is previewed before anything is sent, and readiness is reported',
  async (open) => {
    const { repo } = workedCart();
    const editor = await open(repo, { file: '.flow/specs/fn-1-cart.md' });
    await editor.command('Specrill: Preview Pull Request');
    await editor.pick('Cart');
    await editor.see('.notification-list-item', 'Push and Create Pull Request');
    const preview = editor.page.frameLocator('iframe.webview.ready').frameLocator('#active-frame');
    await preview.getByRole('cell', { name: '<script>alert(1)</script>, a | b' }).waitFor();
    await photograph(editor.page, 'pr');

    repo.write('unseen.txt', '').commit();
    await preview.getByText('in 4 commits').waitFor();
    await editor.page.getByRole('button', { name: 'Push and Create Pull Request' }).click();
    await editor.see('.notification-list-item', 'has changed, so nothing was sent');

    await editor.command('Specrill: Assess Repository Readiness');
    await editor.see('.tab.active', 'Readiness');
    await preview
      .getByText(/[Tt]ier/)
      .first()
      .waitFor();
  },
);
