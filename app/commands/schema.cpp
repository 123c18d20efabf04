#include "command.hpp"
#include "console.hpp"
#include "kinds/registry.hpp"
#include "scene/reference.hpp"

namespace seedreel::app {

Command schema_command() {
    return {"schema",
            "Prints the JSON Schema of scene files, for editors",
            {},
            {"seedreel schema > scene.schema.json"},
            [](const Arguments&) {
                print(to_json(scene_schema(all_kinds()), true));
                return done;
            }};
}

} // namespace seedreel::app
