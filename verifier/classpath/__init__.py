"""Where classes come from (folders, archives, the platform), and how they load into a hierarchy."""
