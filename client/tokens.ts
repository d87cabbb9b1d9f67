import * as vscode from 'vscode';
import { askText } from './prompts';

const GITHUB = 'https://github.com';
const SCOPES = ['repo'];

/** The editor's own tokens. Each is kept for one address, and given out for that one alone. */
export class Tokens {
  constructor(private readonly secrets: vscode.SecretStorage) {}

  async find(type: string, site: string): Promise<string | undefined> {
    if (type === 'github' && site === GITHUB)
      return (await vscode.authentication.getSession('github', SCOPES, { silent: true }))
        ?.accessToken;
    return this.secrets.get(keyOf(type, site));
  }

  async renew(title: string, type: string, address: string): Promise<void> {
    const site = address.includes('://') ? address : `https://${address}`;
    if (type === 'github' && keyOf(type, site) === keyOf(type, GITHUB)) {
      await vscode.authentication.getSession('github', SCOPES, { forceNewSession: true });
      return;
    }
    const prompt = `Enter an API token for ${site}${type === 'jira' ? '. For Jira Cloud, use the form email:token' : ''}`;
    await this.secrets.store(keyOf(type, site), await askText(title, prompt, { password: true }));
  }
}

const keyOf = (type: string, site: string) => `${type} ${new URL(site).origin}`;
