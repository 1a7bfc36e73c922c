#include <fmt/core.h>

#include <CLI/CLI.hpp>

#include "app/cli/commands.h"
#include "engine/model/text.h"
#include "engine/platform/version.h"

namespace breakeven::cli {
namespace {

template <class Text>
CLI::Option* add_value(CLI::App& command, const std::string& name, Text& text, const std::string& kind,
                       const std::string& help) {
    const auto keep = [&text, name](const std::string& value) {
        if (trimmed(value).empty()) {
            throw UsageError(fmt::format("{}: The value is empty.", name));
        }
        text = value;
    };
    return command.add_option_function<std::string>(name, keep, help)->type_name(kind);
}

/// Giving it twice adds to the list.
template <class Text>
void add_list(CLI::App& command, const std::string& name, Text& text, const std::string& help) {
    add_value(command, name, text, "LIST", help)->join(',');
}

void add_problem(CLI::App& command, input::TypedPlan& typed) {
    add_value(command, "operation", typed.operation, "", "Such as gemm or solve; `list` shows them all")->required();
    add_value(command, "--shape", typed.shape, "SHAPE",
              "Dimensions joined by x, each a number, n or a multiple: 16nxn");
    add_value(command, "--batch", typed.batch, "COUNT", "How many problems at once: a number, or n");
    add_value(command, "--matrix", typed.matrix, "MATRIX",
              "For spmv: stencil (default), random, random:32 for 32 entries a row, or a Matrix Market file");
}

CLI::Option* add_cards(CLI::App& command, std::vector<std::string>& cards, const std::string& help) {
    return command.add_option("--card", cards, help + "; repeat it to put cards side by side")
        ->type_name("NAME")
        ->allow_extra_args(false);
}

void add_gpu(CLI::App& command, std::string& gpu) {
    add_value(command, "--gpu", gpu, "INDEX", "Which GPU (default 0)");
}

CLI::Option* add_via(CLI::App& command, remote::Via& via) {
    const auto check = [](const std::string& text) {
        parse_flag("--via", text, [](const std::string& typed) { remote::require_valid(remote::Via{typed}); });
    };
    return add_value(command, "--via", via.command, "COMMAND",
                     "Measure on another machine, reached by this command: 'ssh lab-gpu'")
        ->each(check);
}

void add_fresh_ceilings(CLI::App& command, bool& fresh) {
    command.add_flag("--fresh-ceilings", fresh, "Measure the ceilings again, though they are cached");
}

void add_source(CLI::App& command, recording::Source& source) {
    const auto choose = [&source](std::int64_t count) {
        source = count > 0 ? recording::Source::kept : recording::Source::left_out;
    };
    command
        .add_flag_function("--source,!--no-source", choose,
                           "Whether what is written holds your files' text, compiler flags and command (default no)")
        ->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
}

void add_situation(CLI::App& command, input::TypedPlan& typed, bool with_keep) {
    if (with_keep) {
        add_list(command, "--keep", typed.keep, "Inputs that are already on the GPU, such as A; the others are copied");
    }
    command.add_flag("--fresh-output", typed.fresh_output,
                     "The result goes into newly allocated memory, inside the timer");
}

void add_libraries(CLI::App& command, input::TypedPlan& typed) {
    command
        .add_option("--blas", typed.blas,
                    "One more BLAS or LAPACK; may be repeated. Installed MKL and BLIS take part unless `none` is given")
        ->type_name("NAME=PATH")
        ->allow_extra_args(false);
    add_value(command, "--magma", typed.magma, "PATH", "MAGMA, for the factorisations that it exports");
}

void add_run_settings(CLI::App& command, RunCommand& run) {
    input::TypedPlan& typed = run.typed;
    add_list(command, "--transfer", typed.transfer,
             "pageable, pinned, staged, overlapped, resident or all (default pageable,pinned,resident)");
    add_list(command, "--device", typed.device, "cpu, gpu (default both)");
    add_value(command, "--gpu", typed.gpu, "LIST", "Which GPU (default 0); with several, gemm also runs across them");
    add_situation(command, typed, /*with_keep=*/!run.scoreboard);
    add_libraries(command, typed);
    add_list(command, "--threads", typed.threads, "CPU thread counts (default: search for the best)");
    command.add_flag("--quick", typed.quick,
                     "Measure for about a second: the interval is wider, and the sizes may end before the crossover");
    command.add_flag("--cold", typed.cold, "Empty the caches before each sample");
    add_value(command, "--budget", typed.budget, "TIME",
              "The most sampling for a case (default 20ms; 10ms in a scoreboard; 15s for a command)");
    add_value(command, "--tolerance", typed.tolerance, "PERCENT",
              "Stop sampling once the median is this sure (default 2%; 0% spends the whole budget)");
    add_value(command, "--case-limit", typed.case_limit, "TIME", "Skip a case predicted to take longer (default 60s)");
    add_fresh_ceilings(command, run.fresh_ceilings);
    add_via(command, run.via);
    add_value(command, "-o,--output", run.recording, "FILE", "Save the recording as results arrive");
    add_value(command, "--csv", run.csv, "FILE", "Write CSV; - is standard output");
    add_cards(command, run.cards, "Measure this CPU, and model that card against it: 'RTX 4060 Laptop'")
        ->excludes("--gpu", "--device", "--magma");
    command.add_flag("--json", run.json, "Print the verdicts as JSON, as `explain --json` does");
    command.add_flag("--strict", run.strict, "Exit with 3 if a case is wrong, fails or crashes");
}

void add_code(CLI::App& command, RunCommand& run) {
    command.get_option("operation")
        ->description("Such as gemm or solve, which `list` shows; or your own .cu, .cpp or .py file");
    command.add_option("--code", run.code, "Your version of the operation: a .cu, .cpp or .py file; may be repeated")
        ->type_name("FILE")
        ->allow_extra_args(false);
    add_value(command, "--code-flags", run.typed.code_flags, "FLAGS",
              "For the compiler and the linker: '-I include -lblas'")
        ->join(' ');
    add_value(command, "--python", run.typed.python, "PATH",
              "The interpreter or virtual environment (default python3)");
    add_source(command, run.source);
}

void add_swept_command(CLI::App& command, RunCommand& run) {
    CLI::Option* swept = add_value(command, "--command", run.typed.command, "COMMAND",
                                   "In place of an operation, sweep a whole program: 'python train.py --batch {n}'");
    swept->excludes(command.get_option("operation")->required(false))->excludes("--code", "--card", "--fresh-ceilings");
    add_value(command, "--cpu-command", run.typed.cpu_command, "COMMAND",
              "What the CPU runs (default: the same command, with the GPU hidden)")
        ->needs(swept);
}

void describe(CLI::App& command, ProfileCommand& profile) {
    const auto refuse_word = [](const std::vector<std::string>&) {
        throw UsageError("Put -- before the program, as in `breakeven-cli profile -- python train.py`.");
    };
    command.positionals_at_end()
        ->add_option_function<std::vector<std::string>>("command", refuse_word,
                                                        "After --: any program and its arguments")
        ->type_name("");
    add_value(command, "-o,--output", profile.file, "FILE", "Save the profile");
    add_value(command, "--for", profile.limit, "TIME", "Interrupt the program after this long: 30s");
    command.add_flag("--with-cpu", profile.with_cpu, "Run the program a second time, with the GPU hidden")
        ->excludes("--for");
    // It is hidden from the help, since the process has a part to play: see collecting::profile_block.
    command.add_option("--attach", profile.attach)
        ->check(CLI::PositiveNumber)
        ->excludes("--for", "--with-cpu")
        ->group("");
    add_cards(command, profile.cards, "For a program that runs on the CPU, estimate what that card would gain");
    add_via(command, profile.via)->excludes("--attach");
    add_source(command, profile.source);
    command.get_option("--source")
        ->description("Whether the file holds the program's arguments and costliest lines (default no)");
}

void describe(CLI::App& command, NewCommand& starter) {
    add_value(command, "operation", starter.operation, "", "Such as gemm, for your version of it; or own")->required();
    add_value(command, "file", starter.file, "", "A new file, whose name ends in .cu, .cpp or .py")->required();
}

void describe(CLI::App& command, RunCommand& run) {
    input::TypedPlan& typed = run.typed;
    if (run.scoreboard) {
        add_value(command, "--precision", typed.precision, "NAME", "f32 or f64 (default f64)");
    } else {
        add_problem(command, typed);
        add_list(command, "--size", typed.size, "Values of n: a range, 64..4096, or a list, 320,500");
        add_list(command, "--precision", typed.precision, "f32, f64, tf32, f16, bf16, c64, c128 or all (default f64)");
        add_list(command, "--transpose", typed.transpose, "N, T; for gemm NN, NT, TN, TT; or all (default none)");
        add_list(command, "--implementation", typed.implementation,
                 "Names from `list`, or all (default: the fast ones); numpy, cupy, torch and jax use your Python");
        add_code(command, run);
    }
    add_run_settings(command, run);
    if (!run.scoreboard) {
        add_swept_command(command, run);
    }
}

void describe(CLI::App& command, ExplainCommand& explain) {
    add_value(command, "file", explain.file, "", "A recording or a profile")->required();
    command.add_flag("--json", explain.json, "Print the verdicts as JSON");
    add_value(command, "--size", explain.size, "COUNT", "Explain this value of n, instead of the largest");
    add_value(command, "--link", explain.link, "SPEED", "What if the link had this speed: 25GB/s, or a factor, 2x");
    add_value(command, "--cpu-speed", explain.cpu_speed, "FACTOR", "What if the CPU were this many times as fast");
    add_value(command, "--gpu-speed", explain.gpu_speed, "FACTOR", "What if the GPU were this many times as fast");
    add_cards(command, explain.cards, "What if the GPU were that card, from `list --cards`");
}

void describe(CLI::App& command, ExportCommand& exported) {
    add_value(command, "file", exported.file, "", "A recording or a profile")->required();
    add_value(command, "--csv", exported.csv, "OUT", "Write CSV; - is standard output");
    add_value(command, "--markdown", exported.markdown, "OUT", "Write Markdown; - is standard output");
    add_source(command, exported.source);
}

void describe(CLI::App& command, CheckCommand& check) {
    input::TypedPlan& typed = check.typed;
    add_problem(command, typed);
    add_value(command, "--size", typed.size, "COUNT", "The value of n, if the shape has one");
    add_value(command, "--precision", typed.precision, "NAME", "f32, f64, tf32, f16, bf16, c64 or c128 (default f64)");
    add_value(command, "--transpose", typed.transpose, "NAME", "N, T or C; for gemm two letters (default none)");
    add_value(command, "--device", typed.device, "NAME", "cpu or gpu; needed unless a card is named");
    add_value(command, "--time", check.time, "TIME", "What you measured for one call: 34ms")->required();
    add_value(command, "--transfer", typed.transfer, "MODE", "Where your data was, if you know");
    add_situation(command, typed, /*with_keep=*/true);
    add_libraries(command, typed);
    add_value(command, "--against", check.against, "FILE", "Judge by this recording, instead of measuring here");
    add_gpu(command, typed.gpu);
    add_via(command, check.via)->excludes("--against");
    add_value(command, "--card", check.card, "NAME", "Judge by that card's datasheet and model")
        ->excludes("--against", "--via", "--gpu");
    command.add_flag("--json", check.json, "Print JSON");
}

void describe(CLI::App& command, MachineCommand& machine) {
    add_gpu(command, machine.gpu);
    add_fresh_ceilings(command, machine.fresh_ceilings);
    add_via(command, machine.via);
    command.add_flag("--json", machine.json, "Print JSON");
}

void describe(CLI::App& command, ImportCommand& import) {
    importing::Settings& settings = import.settings;
    command
        .add_option("files", import.files, "Tables, the output of a benchmarking tool, or a trace of PyTorch or Nsight")
        ->required()
        ->type_name("");
    add_value(command, "-o,--output", import.recording, "FILE", "Save the recording; without it, nothing is written");
    add_value(command, "--operation", settings.operation, "NAME", "What was timed: a built-in operation, or any name");
    add_value(command, "--precision", settings.precision, "NAME", "f32, f64, tf32, f16, bf16, c64 or c128");
    add_value(command, "--transfer", settings.transfer, "MODE",
              "What the GPU's times hold: pageable, pinned or resident");
    add_value(command, "--card", settings.card, "NAME", "The card that was timed; a time beyond its limits is marked");
    add_list(command, "--columns", settings.columns,
             "What a table's columns are, in order: size, time, cpu, gpu, name, operation, skip...");
    add_value(command, "--unit", settings.unit, "UNIT", "Of times that have none: ns, us, ms or s");
    add_list(command, "--as-cpu", settings.as_cpu,
             "Part of the name of a file, column or benchmark that ran on the CPU");
    add_list(command, "--as-gpu", settings.as_gpu, "The same for the GPU");
    add_value(command, "--size", settings.size, "SHAPE", "Of benchmarks that have none");
    command.add_flag("--measure-cpu", import.measure_cpu, "Measure the CPU's side on this machine");
}

void describe(CLI::App& command, CompareCommand& compare) {
    add_value(command, "old", compare.old_file, "", "The earlier recording or profile")->required();
    add_value(command, "new", compare.new_file, "", "The later one")->required();
    add_value(command, "--fail-over", compare.fail_over, "PERCENT",
              "Exit with 3 if it is slower by more than this and the noise: 10%");
    add_value(command, "--markdown", compare.markdown, "OUT", "Write Markdown; - is standard output");
    command.add_flag("--json", compare.json, "Print JSON");
}

void describe(CLI::App& command, ListCommand& list) {
    CLI::Option* cards = command.add_flag("--cards", list.cards, "Show the cards that can be modelled");
    add_value(command, "name", list.search, "", "With --cards: part of a name, such as 4060")->needs(cards);
}

void describe(CLI::App& /*command*/, ServeCommand& /*serve*/) {}

void describe(CLI::App& command, LessonCommand& lesson) {
    add_value(command, "lesson", lesson.lesson, "", "A name, a number or a .lesson file; with none, lists them");
    add_value(command, "-o,--output", lesson.recording, "FILE", "Save the recording as results arrive");
    add_source(command, lesson.source);
    command.add_flag("--recorded", lesson.recorded, "Use the lesson's own recording, even with a GPU here");
    add_value(command, "--against", lesson.against, "FILE", "Answer from this recording, instead of measuring");
    add_value(command, "--from", lesson.from, "FILE", "Write a first lesson about this recording, beside it");
    add_gpu(command, lesson.gpu);
    add_via(command, lesson.via)->excludes("--against", "--recorded");
}

std::string usage_fault(const CLI::App& program, const CLI::ParseError& error, const char* first_argument) {
    if (const auto chosen = program.get_subcommands(); !chosen.empty()) {
        return fmt::format("{}. See `breakeven-cli {} --help`.", error.what(), chosen.front()->get_name());
    }
    std::vector<std::string> names;
    for (const CLI::App* command : program.get_subcommands({})) {
        names.push_back(command->get_name());
    }
    return fmt::format("{} Choose from {}, as in `breakeven-cli run gemm`.",
                       first_argument == nullptr ? "A command is missing."
                                                 : fmt::format("There is no command {}.", in_quotes(first_argument)),
                       joined(names, ", "));
}

} // namespace

Command parse_arguments(int count, const char* const* arguments) {
    CLI::App program("Is the GPU worth it for this operation on this machine, from what size, and why?",
                     "breakeven-cli");
    program.set_version_flag("--version", fmt::format("breakeven-cli {}", platform::version));
    program.require_subcommand(1)->ignore_case();

    Command chosen;
    const auto add = [&]<class Kind>(const std::string& name, const std::string& help, Kind start) {
        const auto command = std::make_shared<Kind>(std::move(start));
        describe(*program.add_subcommand(name, help)->callback([&chosen, command] { chosen = *command; }), *command);
    };
    add("run", "Measure one operation, or your own code, on the CPU and the GPU", RunCommand{});
    // The words after `profile ... --` are another program's, and reach it untouched.
    const auto* const end = arguments + count;
    const auto* const own_end =
        count > 1 && plain(arguments[1]) == "profile" ? std::find(arguments, end, std::string_view("--")) : end;
    add("profile", "Find where any program's time goes, and what a fix would save",
        ProfileCommand{{own_end == end ? end : own_end + 1, end}});
    add("new", "Write a starter for your own kernel, function or Python program", NewCommand{});
    add("scoreboard", "Measure every operation, in about a minute", RunCommand{.scoreboard = true});
    add("explain", "Give a recording's verdicts, or what other hardware would change", ExplainCommand{});
    add("export", "Write a recording or a profile as CSV or Markdown", ExportCommand{});
    add("check", "Say whether a time that you measured is believable", CheckCommand{});
    add("import", "Make a recording of the timings from another tool", ImportCommand{});
    add("compare", "Show what changed between two recordings, or two profiles", CompareCommand{});
    add("machine", "Show the hardware and its measured ceilings", MachineCommand{});
    add("list", "Show the operations, implementations and transfer modes, or the cards", ListCommand{});
    add("serve", "What --via runs on the other machine: one job, over standard input and output", ServeCommand{});
    add("lesson", "Take a lesson: questions, guesses, and answers measured here", LessonCommand{});
    try {
        program.parse(static_cast<int>(own_end - arguments), arguments);
    } catch (const CLI::CallForVersion& version) {
        return PrintCommand{fmt::format("{}\n", version.what())};
    } catch (const CLI::CallForHelp&) {
        return PrintCommand{program.help()};
    } catch (const CLI::ParseError& error) {
        throw UsageError(usage_fault(program, error, arguments[1]));
    }
    return chosen;
}

} // namespace breakeven::cli
