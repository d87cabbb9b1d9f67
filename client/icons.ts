import * as vscode from 'vscode';
import type { Appearance } from '../core/views/row';

const COLOURS = {
  good: 'charts.green',
  active: 'charts.blue',
  warning: 'problemsWarningIcon.foreground',
  bad: 'problemsErrorIcon.foreground',
  muted: 'disabledForeground',
};

export const iconOf = ({ icon, tone }: Appearance): vscode.ThemeIcon =>
  new vscode.ThemeIcon(icon, tone && new vscode.ThemeColor(COLOURS[tone]));
