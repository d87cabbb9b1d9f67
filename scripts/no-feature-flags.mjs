// Takes the place of Atlassian's feature flags in the bundles. Outside its own products they are all
// off, and their client holds code that reports to a server.
const off = () => false;
export { off as expValEqualsNoExposure, off as fg, off as isExperimentEnabled };
