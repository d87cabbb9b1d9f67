/** What VS Code gives the script of a page. The state outlives a hidden tab and a reload. */
export interface Editor<Message, State> {
  postMessage(message: Message): void;
  getState(): State | undefined;
  setState(state: State): void;
}

declare function acquireVsCodeApi<Message, State>(): Editor<Message, State>;

/** VS Code allows one call for each page. */
export const connect = <Message, State>(): Editor<Message, State> => acquireVsCodeApi();
