import { deltaMisplaced } from '../deltas/delta-misplaced';
import { deltaOverlap } from '../deltas/delta-overlap';
import { scenarioDropped } from '../deltas/scenario-dropped';
import { dependencyCycle } from '../tasks/dependency-cycle';
import { dependencyUnknown } from '../tasks/dependency-unknown';
import { evidenceUnreachable } from '../tasks/evidence-unreachable';
import { receiptInvalid } from '../files/receipt-invalid';
import { fileTooLarge } from '../files/file-too-large';
import { fileUnreadable } from '../files/file-unreadable';
import { glossaryAvoid } from '../criteria/glossary-avoid';
import { mergeConflict } from '../files/merge-conflict';
import { questionDuplicate } from '../questions/question-duplicate';
import { questionMalformed } from '../questions/question-malformed';
import { questionMisplaced } from '../questions/question-misplaced';
import { questionOpen } from '../questions/question-open';
import { questionUnanswered } from '../questions/question-unanswered';
import { requiresMismatch } from '../tasks/requires-mismatch';
import { ridDuplicate } from '../criteria/rid-duplicate';
import { ridGap } from '../criteria/rid-gap';
import { ridMalformed } from '../criteria/rid-malformed';
import { ridMissing } from '../criteria/rid-missing';
import { criterionChanged } from '../criteria/criterion-changed';
import { criterionFailing } from '../criteria/criterion-failing';
import { criterionHidden } from '../criteria/criterion-hidden';
import { criterionVague } from '../criteria/criterion-vague';
import { ridRenumbered } from '../criteria/rid-renumbered';
import { ridReused } from '../criteria/rid-reused';
import { ridStyle } from '../criteria/rid-style';
import { ridUncovered } from '../criteria/rid-uncovered';
import { satisfiesMalformed } from '../tasks/satisfies-malformed';
import { satisfiesRetired } from '../tasks/satisfies-retired';
import { satisfiesUnknown } from '../tasks/satisfies-unknown';
import { sectionMissing } from '../tasks/section-missing';
import { settingsInvalid } from '../files/settings-invalid';
import { sidecarInvalid } from '../files/sidecar-invalid';
import { sidecarMissing } from '../files/sidecar-missing';
import { routingInvalid } from '../knowledge/routing-invalid';
import { routingDrift } from '../knowledge/routing-drift';
import { matcherInvalid } from '../knowledge/matcher-invalid';
import { topicUnknown } from '../knowledge/topic-unknown';
import { topicMissing } from '../knowledge/topic-missing';
import { topicInvalid } from '../knowledge/topic-invalid';
import { topicUnversioned } from '../knowledge/topic-unversioned';
import { topicCycle } from '../knowledge/topic-cycle';
import { topicUnregistered } from '../knowledge/topic-unregistered';
import { topicBackground } from '../knowledge/topic-background';
import { topicHistory } from '../knowledge/topic-history';
import { linkDead } from '../knowledge/link-dead';
import { pathOutside } from '../knowledge/path-outside';
import { fileUnchecked } from '../files/file-unchecked';
import { specNumberShared } from '../files/spec-number-shared';
import { stateDisagrees } from '../tasks/state-disagrees';
import { citationRetired } from '../source/citation-retired';
import { citationUnknown } from '../source/citation-unknown';
import { layoutUnknown } from '../files/layout-unknown';
import { taskDuplicate } from '../tasks/task-duplicate';
import type { Rule } from './rule';

/** In the order of the manual. */
export const RULES: readonly Rule[] = [
  ridRenumbered,
  ridReused,
  ridDuplicate,
  ridGap,
  ridMalformed,
  ridMissing,
  ridStyle,
  ridUncovered,
  criterionChanged,
  criterionFailing,
  criterionHidden,
  criterionVague,
  satisfiesUnknown,
  satisfiesMalformed,
  satisfiesRetired,
  citationUnknown,
  citationRetired,
  scenarioDropped,
  deltaOverlap,
  deltaMisplaced,
  questionMalformed,
  questionDuplicate,
  questionMisplaced,
  questionUnanswered,
  questionOpen,
  taskDuplicate,
  dependencyUnknown,
  dependencyCycle,
  requiresMismatch,
  stateDisagrees,
  sidecarInvalid,
  sidecarMissing,
  specNumberShared,
  fileUnchecked,
  layoutUnknown,
  sectionMissing,
  receiptInvalid,
  evidenceUnreachable,
  glossaryAvoid,
  routingInvalid,
  routingDrift,
  matcherInvalid,
  topicUnknown,
  topicMissing,
  topicInvalid,
  topicUnversioned,
  topicCycle,
  topicUnregistered,
  topicBackground,
  topicHistory,
  linkDead,
  pathOutside,
  mergeConflict,
  fileTooLarge,
  fileUnreadable,
  settingsInvalid,
];
