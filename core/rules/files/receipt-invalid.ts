import { readReceiptFile, receiptFiles } from '../../evidence/receipts';
import type { Rule } from '../engine/rule';

export const receiptInvalid: Rule = {
  id: 'receipt-invalid',
  severity: 'warning',
  summary: 'A review receipt is not JSON, or has the wrong shape.',
  *checkProject({ project }) {
    for (const file of receiptFiles(project)) {
      const { raw, problems } = readReceiptFile(file);
      // People keep other JSON here too.
      if (
        raw
          ? !('verdict' in raw) && !/_review$|^qa_verdict$/.test(String(raw.type))
          : /^\s*\[/.test(file.text)
      )
        continue;
      for (const { span, message } of problems)
        yield {
          file,
          span,
          message: `${message}. This receipt proves nothing: review again, or restore it from git.`,
        };
    }
  },
};
