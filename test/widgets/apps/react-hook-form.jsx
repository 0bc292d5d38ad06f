import { useForm } from 'react-hook-form';
import { ACTION, save } from './shared/app.js';
import { show } from './shared/react.jsx';

function Form() {
  const {
    register,
    handleSubmit,
    formState: { errors },
  } = useForm({ defaultValues: { username: 'grace' } });
  const minLength = { value: 3, message: 'Use at least 3 characters' };
  return (
    <form {...ACTION} onSubmit={handleSubmit(save)}>
      <label>
        Username <input {...register('username', { minLength })} />
      </label>
      {errors.username && <p>{errors.username.message}</p>}
      <button type="submit">Save</button>
    </form>
  );
}

show({ input: Form });
