package org.canele.tests.swap;

import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** The same orders, to a job that has started from the class path. */
@PuppetJob.Unnamed
@EnabledOnOs(value = OS.LINUX, disabledReason = "descriptors and mappings are read from /proc")
class ManyUpdatesOnDemandIT extends ManyUpdatesIT {}
