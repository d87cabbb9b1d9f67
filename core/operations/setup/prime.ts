import { assess, classifyProject, planAssessment } from '../../prime/assess';
import type { Caller } from '../../session/session';
import type { Input } from '../contracts';

export const classify = (_input: Input<'prime.classify'>, caller: Caller) =>
  classifyProject(caller);

export const plan = (_input: Input<'prime.plan'>, caller: Caller) => planAssessment(caller);

export const prime = (input: Input<'prime'>, caller: Caller) => assess(input, caller);
