import type { CancellationToken, Connection } from 'vscode-languageserver';
import type { ClientRequests, ServerNotifications, ServerRequests } from '../core/protocol';

// The connection's methods, limited to the messages of core/protocol.ts and typed by them.

export function onRequest<Method extends keyof ClientRequests>(
  connection: Connection,
  method: Method,
  handle: (
    params: ClientRequests[Method]['params'],
    token: CancellationToken,
  ) => Promise<ClientRequests[Method]['result']>,
): void {
  connection.onRequest(method, handle);
}

export const sendRequest = <Method extends keyof ServerRequests>(
  connection: Connection,
  method: Method,
  params: ServerRequests[Method]['params'],
): Promise<ServerRequests[Method]['result']> => connection.sendRequest(method, params);

export function sendNotification<Method extends keyof ServerNotifications>(
  connection: Connection,
  method: Method,
  ...[params]: ServerNotifications[Method]
): void {
  void connection.sendNotification(method, params);
}
