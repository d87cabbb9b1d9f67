import type { Config } from '../../config/config-schema';
import { parsedConfigOf, requireConfigSection } from '../../config/flow-config';
import type { Snapshot } from '../../workspace/snapshot';

export type LandSettings = Config['land'];

export const requireLandSettings = (snapshot: Snapshot): LandSettings =>
  requireConfigSection(parsedConfigOf(snapshot), 'land');
