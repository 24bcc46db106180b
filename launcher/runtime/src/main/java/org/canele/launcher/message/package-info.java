/** What commands and ranks tell the user in the name of Canele. */
@NullMarked
package org.canele.launcher.message;

import org.jspecify.annotations.NullMarked;
