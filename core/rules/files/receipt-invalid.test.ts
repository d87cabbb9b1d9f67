import { test } from 'vitest';
import { expectFindings } from '../../../test/support/findings';

test('a wrong verdict, a cut file and a bad finding are marked; other JSON is not', () => {
  expectFindings(`
    === .flow/review-receipts/a.json
    { "type": "impl_review", "id": "fn-1.1", "verdict": 123456 }
    #                                                   ^^^^^^ receipt-invalid
    === .flow/review-receipts/b.json
    { "type": "plan_review",
    #                      ^ receipt-invalid
    === .flow/review-receipts/c.json
    { "type": "qa_verdict", "id": "fn-1", "verdict": "SHIP", "findings": 3 }
    #                                                                    ^ receipt-invalid
    === .flow/review-receipts/notes.json
    { "topic": "lamps" }
    === .flow/review-receipts/list.json
    []`);
});
