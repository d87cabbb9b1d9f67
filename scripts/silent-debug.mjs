// Takes the place of `debug` in the bundles. simple-git logs through it, which opens stderr at each
// start, and would fill a command's output wherever DEBUG=* is set for another program.
const silent = Object.assign(() => silent, { extend: () => silent, formatters: {}, namespace: '' });
export default silent;
