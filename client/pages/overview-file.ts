import { Controls } from './overview-controls';

// The script inside the file that `lens project` writes.

new Controls({ filter: '', unfolded: [] });
