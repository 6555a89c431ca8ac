package dev.cinnabar.shop;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpSession;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import org.springframework.context.event.EventListener;
import org.springframework.session.events.SessionExpiredEvent;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;

/** Each visitor's session holds the number of items in their cart. */
@RestController
class Carts {
    private static final String ITEMS = "items";

    private final AtomicInteger abandonedItems = new AtomicInteger();

    @PostMapping("/cart")
    int addItem(HttpSession session) {
        int items = Objects.requireNonNullElse((Integer) session.getAttribute(ITEMS), 0) + 1;
        session.setAttribute(ITEMS, items);
        return items;
    }

    /** An id that someone may have learnt before the visitor signed in must be of no use afterwards. */
    @PostMapping("/sign-in")
    String signIn(HttpServletRequest request) {
        request.getSession();
        return request.changeSessionId();
    }

    @EventListener
    void abandon(SessionExpiredEvent expiry) {
        abandonedItems.addAndGet(expiry.getSession().getAttributeOrDefault(ITEMS, 0));
    }

    int abandonedItems() {
        return abandonedItems.get();
    }
}
