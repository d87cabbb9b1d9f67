import { KNOWLEDGE_TOOLS } from './tools/knowledge';
import { SPEC_TOOLS } from './tools/specs';
import type { Tools } from './tools/tool';
import { WORK_TOOLS } from './tools/work';

/** What an agent may do. Only a person may mark a spec ready, answer a question or a run's request, or cancel a run, so those have no tool. */
export const TOOLS: Tools = { ...SPEC_TOOLS, ...WORK_TOOLS, ...KNOWLEDGE_TOOLS };
