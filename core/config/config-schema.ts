export const TRACKER_TYPES = ['github', 'gitlab', 'jira', 'linear'] as const;
export type TrackerType = (typeof TRACKER_TYPES)[number];
