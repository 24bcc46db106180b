/** What a rank can show of itself: a timeline, statistics, JFR events, JMX counters and stalls. */
@NullMarked
package org.canele.launcher.observe;

import org.jspecify.annotations.NullMarked;
