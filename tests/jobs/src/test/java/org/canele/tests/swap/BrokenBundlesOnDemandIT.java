package org.canele.tests.swap;

/** The same orders, to a job that has started from the class path. */
@PuppetJob.Unnamed
class BrokenBundlesOnDemandIT extends BrokenBundlesIT {}
