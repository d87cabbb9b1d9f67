/** Many projects have a `specs/` folder, so Spec Kit's is known by a `spec.md` that defines an FR. */
export const isSpecKitText = (text: string): boolean =>
  /^[ \t\u00a0]*[-*+][ \t\u00a0]+(?:\*\*)?FR-\d[\w-]*[^\r\n]{0,80}?[:：]/m.test(text);
